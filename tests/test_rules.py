"""Rules are read back from their words, by a parser that shares no code with the library."""

import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from samples import MODELS, labels_of, messy
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from cart_lit import C50Classifier, CARTClassifier, export_rules

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # of the unseen levels

TREES = MODELS | {
    "c50 by level": C50Classifier(subset=False, confidence=0.9, min_cases=1),
    "no surrogates": CARTClassifier(missing="surrogate", max_surrogates=0, max_depth=5),
}
CASES = [(name, 0.15) for name in TREES] + [
    ("learn", 0),
    ("regression surrogate", 0),
    ("c50", 0),
]


def value_of(text, column):
    if isinstance(column.dtype, pd.CategoricalDtype):
        return text
    return {"M": pd.Timestamp, "m": pd.Timedelta}.get(column.dtype.kind, float)(text)


def meets_test(text, X):
    if found := re.fullmatch(r"(\w+) (not )?in \{(.*)\}", text):
        column = X[found[1]]
        return column.notna() & (column.isin(found[3].split(", ")) != bool(found[2]))
    if found := re.fullmatch(r"(\w+) is (.*)", text):
        column = X[found[1]]
        if "missing" in found[2]:
            return column.isna() == (found[2] == "missing")
        return column == (found[2] == "true")
    if found := re.fullmatch(r"(.*) < (\w+) <= (.*)", text):
        low, name, high = found.groups()
        return meets_test(f"{name} > {low}", X) & meets_test(f"{name} <= {high}", X)
    name, sign, bound = re.fullmatch(r"(\w+) (<=|>) (.*)", text).groups()
    bound = value_of(bound, X[name])
    return X[name] <= bound if sign == "<=" else X[name] > bound


def selector(X):
    """A function that says which rows of `X` a rule's text selects."""

    @cache
    def rows_of(test):
        return meets_test(test, X).fillna(False).to_numpy(bool)

    def read(tokens):
        parts, links, name = [], set(), None
        for token in tokens:
            if token == ")":
                break
            if token in (" and ", " or "):
                links.add(token)
            elif token == "(":
                parts.append(read(tokens))
            elif token == "missing":  # of the column just named
                parts.append(rows_of(f"{name} is missing"))
            elif token in ("always", "never"):
                parts.append(np.full(len(X), token == "always"))
            else:
                name = next(word for word in token.split() if word in X)
                parts.append(rows_of(token))
        assert len(links) < 2, "'and' and 'or' side by side are ambiguous"
        return (np.any if " or " in links else np.all)(parts, axis=0)

    return lambda text: read(filter(None, re.split(r"([()]| and | or )", text)))


@cache
def grown(name, missing_rate):
    X, score = messy(200, blank=missing_rate)
    score = score + 3 * X["noisy"].isna()  # so that a split tests only whether it is missing
    y = score if name.startswith("regression") else labels_of(score)
    return clone(TREES[name]).fit(X, y), X


@cache
def hard_rows():
    """Many missing values, levels that no training row had, and times between two ticks."""
    X = pd.concat([messy(150, 1, 0.15)[0], messy(250, 2, 0.6)[0]], ignore_index=True)
    X["size"] = X["size"].cat.add_categories("XXL")
    X.loc[::7, "town"], X.loc[::5, "size"] = "new", "XXL"
    X.loc[::3, "joined"] += pd.Timedelta(hours=5)
    return X


@pytest.mark.parametrize(("name", "missing_rate"), CASES)
def test_exact_rules_divide_all_rows_as_apply_does(name, missing_rate):
    (model, X), new = grown(name, missing_rate), hard_rows()
    leaf, in_training, in_new = model.apply(new), selector(X), selector(new)
    for rule in export_rules(model, show_missing=True):
        assert in_training(rule["rule"]).sum() == rule["n_rows"]
        assert (in_new(rule["rule"]) == (leaf == rule["leaf"])).all(), rule["rule"]
        each = [in_new(condition) for condition in rule["conditions"]]
        assert (np.all(each, axis=0) == (leaf == rule["leaf"])).all()
        assert rule["omits"] is None


@pytest.mark.parametrize(("name", "missing_rate"), CASES)
def test_a_short_rule_names_whatever_it_omits(name, missing_rate):
    (model, X), new = grown(name, missing_rate), hard_rows()
    new = new.assign(size=new["size"].cat.remove_categories("XXL"))  # it has no place in order
    leaf, in_training, in_new = model.apply(new), selector(X), selector(new)
    for rule in export_rules(model):
        text, _, note = rule["rule"].partition(" [")
        assert note or in_training(text).sum() == rule["n_rows"]
        assert not note or note == f"omits routes for {rule['omits']}]"
        assert (leaf[in_new(text)] == rule["leaf"]).all()
        omitted = dict(re.findall(r"(missing|unseen levels of) ([^;]*)", rule["omits"] or ""))
        for condition in rule["conditions"]:
            column = next(word for word in condition.split() if word in new)
            for value in new[column][(leaf == rule["leaf"]) & ~in_new(condition)]:
                kind = "missing" if pd.isna(value) else "unseen levels of"
                assert column in omitted[kind].split(", ")


@pytest.mark.parametrize("name", ["learn", "regression", "c50"])
def test_rules_from_a_complete_table_carry_no_note_in_their_text(name):
    rules = export_rules(grown(name, 0)[0])
    assert len(rules) > 5 and not any("missing" in rule["rule"] for rule in rules)
    assert json.loads(json.dumps(rules)) == rules


def test_a_rule_that_omits_nothing_says_nothing():
    model = CARTClassifier().fit({"age": [5, 9, 10, None]}, [0, 0, 1, 0])
    assert [rule["omits"] for rule in export_rules(model)] == [None, None]


def test_a_feature_split_twice_is_named_once_with_its_surrogates():
    X = {"a": [1, 2, 3, 4, 5, 6, 7], "b": [10, 20, 30, 40, 50, 60, 70]}
    model = CARTClassifier(missing="surrogate").fit(X, [0, 0, 0, 1, 1, 2, 2])
    assert [rule["rule"] for rule in export_rules(model, show_missing=True)][:2] == [
        "a <= 3.5 or (a is missing and b <= 35)",
        "3.5 < a <= 5.5 or (a is missing and (35 < b <= 55 or missing))",
    ]


def test_exact_rules_of_a_scikit_learn_tree_with_missing_values():
    X, score = messy(200)
    X = X[["price", "noisy"]]
    model = DecisionTreeClassifier(max_depth=5, random_state=0).fit(X, labels_of(score))
    selected = selector(X)
    for rule in export_rules(model, show_missing=True):
        assert (selected(rule["rule"]) == (model.apply(X) == rule["leaf"])).all()


def test_a_level_that_one_node_never_saw_takes_its_fallback():
    X = {"age": [1] * 3 + [9] * 6, "town": list("aab") + list("aabbcc")}
    model = CARTClassifier().fit(X, [0, 0, 1] + [2] * 6)
    assert [rule["rule"] for rule in export_rules(model, show_missing=True)] == [
        "age <= 5 and (town not in {b} or missing)",
        "age <= 5 and town in {b}",
        "age > 5 or missing",
    ]
