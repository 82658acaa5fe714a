"""Shrinkage follows its formula, and reaches all that reads a tree."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
from samples import thirds, tie_free

from cart_lit import (
    CARTClassifier,
    CARTRegressor,
    explain_prediction,
    export_rules,
    export_sql,
    load,
    save,
    to_sklearn,
)

X, NUMBERS, WEIGHTS = tie_free(0, n=80)
X = pd.DataFrame(X, columns=list("abcd"))
both_kinds = pytest.mark.parametrize(
    "kind, y",
    [(CARTRegressor, NUMBERS), (CARTClassifier, thirds(NUMBERS))],
    ids=["numbers", "classes"],
)


def answers_of(model):
    return getattr(model, "predict_proba", model.predict)(X)


@both_kinds
@pytest.mark.parametrize("options", [{}, {"ccp_alpha": 0.01}, {"missing": "surrogate"}])
def test_each_step_is_divided(kind, y, options):
    raw, shrunk = (kind(shrinkage=s, **options).fit(X, y, WEIGHTS).tree_ for s in (0, 25))
    assert shrunk.structure == raw.structure and shrunk.estimates[0] == pytest.approx(
        raw.estimates[0]
    )
    for child, parent in list(enumerate(raw.structure.parent))[1:]:
        step = (raw.estimates[child] - raw.estimates[parent]) / (1 + 25 / raw.n_rows[parent])
        assert shrunk.estimates[child] - shrunk.estimates[parent] == pytest.approx(step)


def test_the_class_follows_the_shrunk_probability_but_pruning_does_not():
    few = [[0]] * 9 + [[1]], [0] * 9 + [1]
    model = CARTClassifier(shrinkage=100, ccp_risk="error").fit(*few)
    assert (model.get_n_leaves(), model.predict([[1]]).tolist()) == (2, [0])


@both_kinds
def test_counts_shrink_as_rows_and_other_weights_have_no_unit(kind, y):
    counts = 1 + np.arange(len(y)) % 3
    rows, model = np.repeat(np.arange(len(y)), counts), kind(shrinkage=25, max_depth=3)
    light = answers_of(model.fit(X, y, counts / 1000))
    assert answers_of(model.fit(X, y, counts)) == pytest.approx(light)
    written = answers_of(model.fit(X.iloc[rows], y[rows]))
    counted = model.set_params(weights_are_counts=True).fit(X, y, counts)
    assert answers_of(counted) == pytest.approx(written) != light


@both_kinds
def test_it_reaches_every_reader(kind, y, tmp_path):
    model = kind(shrinkage=25, max_depth=3).fit(X, y)
    estimates, is_number = answers_of(model), kind is CARTRegressor
    assert abs(estimates - answers_of(kind(max_depth=3).fit(X, y))).max() > 0.05

    save(model, tmp_path / "model.json")
    for twin in (load(tmp_path / "model.json"), to_sklearn(model)):
        assert answers_of(twin) == pytest.approx(estimates)
        assert twin.predict(X) == pytest.approx(model.predict(X))

    X.to_sql("t", database := sqlite3.connect(":memory:"))
    options = {} if is_number else {"output": "probability", "label": 2}
    found = database.execute(f"SELECT {export_sql(model, dialect='sqlite', **options)} FROM t")
    assert [value for (value,) in found] == pytest.approx(
        estimates if is_number else estimates[:, 2]
    )

    explained = explain_prediction(model, X.iloc[0])
    assert "A shrinkage of 25 pulls" in str(explained)
    total = explained.baseline + sum(explained.contributions.values())
    assert total == pytest.approx(estimates[0])
    rule = next(r for r in export_rules(model) if r["leaf"] == model.apply(X)[0])
    assert rule["prediction" if is_number else "confidence"] == pytest.approx(
        estimates[0].max()
    )
