"""C5.0 gives the trees worked out here, and those of R's C50 where the two agree."""

import json
from math import log2

import pandas as pd
import pytest
from samples import FIXTURES

from cart_lit import C50Classifier, explain_split

ENGINES = ["python", pytest.param("compiled", marks=pytest.mark.compiled)]


def table_of(**columns):
    """A character for each row: a digit is a number, a letter a level, and ? is missing."""
    return pd.DataFrame(
        {
            name: [
                None if c == "?" else float(c) if c.isdigit() else c for c in text if c != " "
            ]
            for name, text in columns.items()
        }
    )


def nodes_of(model):
    """Each node's column, threshold and class counts, depth first."""
    names = model.feature_names_in_
    return [
        (names[node.split.feature], node.split.threshold, node.value.tolist())
        if node.split
        else (None, None, node.value.tolist())
        for node in model.tree_
    ]


def bits(*counts):
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_largest_branch_is_raised_into_its_parents_place(engine):
    # At the root b gains 0.218 bits and a gains 0.105, so this tree is grown. Beside each leaf
    # are the errors feared at a confidence of 0.25, where z = 0.6925: n (1 - 0.25 ** (1 / n)) for
    # a pure leaf, and else n (e + z²/2 + z sqrt(e (1 - e/n) + z²/4)) / (n + z²), e = errors + 1/2.
    #
    #     b = 0, a = 0:  2 n, 0 y   1.00
    #     b = 0, a = 1:  2 n, 4 y   3.34
    #     b = 1:         0 n, 3 y   1.11
    #
    # The split on a stays, as 4.34 is less than the 5.42 of a leaf with 4 n and 4 y. The root then
    # fears 5.45 as it is, and 5.65 as a leaf. With a in the place of b it fears 2.06 + 3.47 = 5.53.
    # A smaller tree wins if it is within 0.1, which the raised one is and the leaf is not.
    X = table_of(a="00 111111 011", b="00 000000 111")
    y = list("nn" + "nnyyyy" + "yyy")
    model = C50Classifier(global_pruning=False, engine=engine).fit(X, y)
    assert nodes_of(model) == [("a", 0, [4, 7]), (None, None, [2, 1]), (None, None, [2, 6])]
    ratios = explain_split(model, X, y).ratios
    assert ratios["b"][0] > ratios["a"][0]  # so a can only have reached the root by raising


@pytest.mark.parametrize(
    ("column", "subset", "price", "branches"),
    [
        pytest.param("0000?? 1111??", True, 0, (4, 4), id="one cut"),
        pytest.param("0011?? 2233??", True, log2(3), (4, 4), id="three cuts"),
        pytest.param("aaaa?? bbbb??", True, 0, (4, 4), id="two levels"),
        # Three branches have no price, and a ratio of 0.667 / 1.918 = 0.348. Joining a and b costs
        # log2(3), for 0.535 / 1.585 = 0.337. Without the missing rows it would win, 0.535 to 0.444.
        pytest.param("aabb?? cccc??", True, 0, (2, 2, 4), id="levels left apart"),
        pytest.param("aabb?? cccc??", False, 0, (2, 2, 4), id="a branch for each level"),
    ],
)
def test_missing_rows_are_one_more_branch_in_the_split_information(
    column, subset, price, branches
):
    X, y = table_of(x=column), list("n" * 6 + "y" * 6)
    model = C50Classifier(subset=subset).fit(X, y)
    # Each of the 8 known rows gains a whole bit. The other 4 gain nothing.
    expected = (8 - price) / 12, bits(*branches, 4)
    assert explain_split(model, X, y).ratios == {"x": pytest.approx(expected)}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "gappy", ["0000???? 1111????", "aaaa???? bbbb????"], ids=["cut", "levels"]
)
def test_missing_rows_cost_a_column_the_root(gappy, engine):
    # gappy gains 0.5 and whole gains 0.456, and weak pulls the mean gain below both. Over its
    # known rows gappy has 1 bit of split information and would win. It has 1.5, and loses.
    X = table_of(gappy=gappy, whole="00000001 11111110", weak="00011100 11100011")
    y = list("n" * 8 + "y" * 8)
    model = C50Classifier(engine=engine).fit(X, y)
    assert nodes_of(model) == [("whole", 0, [8, 8]), (None, None, [7, 1]), (None, None, [1, 7])]
    assert explain_split(model, X, y).ratios == {
        "gappy": pytest.approx((0.5, 1.5)),
        "whole": pytest.approx((1 - bits(7, 1), 1)),
        "weak": pytest.approx((1 - bits(5, 3), 1)),
    }


# The method is written from its published description, so many trees are not R's. make_c50.R
# stores all 120 tables that were tried. These are the 57 on which version 0.1.0 grew another tree,
# found by running it. The other 63 guard an agreement that was observed, and prove no wider one.
DIFFERENT = {
    5, 10, 12, 14, 15, 17, 18, 22, 24, 27, 28, 30, 38, 41, 42, 43, 52, 53, 54, 58, 59, 60,
    61, 62, 64, 65, 66, 69, 71, 72, 73, 74, 77, 80, 81, 82, 83, 85, 86, 87, 88, 89, 90, 94,
    95, 97, 99, 103, 104, 106, 107, 108, 111, 112, 114, 116, 118,
}  # fmt: skip
CASES = json.loads((FIXTURES / "c50.json").read_text(encoding="utf-8"))["cases"]


def our_nodes(case, engine="python"):
    model = C50Classifier(engine=engine, **case["options"])
    return nodes_of(model.fit(table_of(**case["X"]), list(case["y"])))


def their_nodes(case):
    return [
        (node.get("column"), node.get("cut"), pytest.approx(node["counts"], abs=0.002))
        for node in case["nodes"]
    ]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "case",
    [case for case in CASES if case["seed"] not in DIFFERENT],
    ids=lambda case: f"seed {case['seed']}",
)
def test_the_tree_is_that_of_rs_c50(case, engine):
    assert our_nodes(case, engine) == their_nodes(case)


def test_no_tree_that_agrees_is_left_out():
    left_out = [case for case in CASES if case["seed"] in DIFFERENT]
    assert [case["seed"] for case in left_out if our_nodes(case) == their_nodes(case)] == []
