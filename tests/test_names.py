"""`feature_names` and `class_names` rename what is shown, in the same way everywhere."""

import pytest

import cart_lit as cl

X, y = {"a": [1, 2, 3, 4], "b": [0, 0, 0, 0]}, [0, 0, 1, 1]
ROW = {"a": 4, "b": 0}


def drawn(ax):
    return " ".join(
        text.get_text() for text in ax.figure.findobj(lambda a: hasattr(a, "get_text"))
    )


SHOWN = {
    "text": cl.export_text,
    "dot": cl.export_graphviz,
    "rules": lambda model, **names: str(cl.export_rules(model, **names)),
    "tree": lambda model, **names: drawn(cl.plot_tree(model, X, y, row=ROW, **names)),
    "partition": lambda model, **names: drawn(cl.plot_partition(model, X, y, **names)),
    "split": lambda model, **names: str(cl.explain_split(model, X, y, **names)),
    "prediction": lambda model, **names: str(cl.explain_prediction(model, ROW, **names)),
}


@pytest.fixture
def model():
    return cl.CARTClassifier().fit(X, y)


@pytest.mark.parametrize("show", SHOWN.values(), ids=SHOWN)
def test_a_dict_in_any_order_is_the_same_as_a_list(model, show):
    listed = show(model, feature_names=["width", "b"], class_names=["narrow", "wide"])
    assert "width" in listed and "wide" in listed
    assert (
        show(model, feature_names={"a": "width"}, class_names={1: "wide", 0: "narrow"})
        == listed
    )
    assert show(model, class_names=True) == show(model)


def test_sql_asks_about_the_renamed_column(model):
    sql = cl.export_sql(model, feature_names={"b": "col_b", "a": "col_a"})
    assert '"col_a"' in sql and "col_b" not in sql


@pytest.mark.parametrize("names", [{"c": "width"}, {"a": "b"}, "ab", {"a", "b"}, ["a"], 3])
def test_names_that_cant_be_matched_are_refused(model, names):
    with pytest.raises((TypeError, ValueError), match="feature_names"):
        cl.export_text(model, feature_names=names)


def test_a_rows_number_is_not_a_row(model):
    with pytest.raises(TypeError, match="the row itself"):
        cl.explain_prediction(model, 0)
