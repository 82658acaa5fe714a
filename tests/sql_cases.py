"""Models and rows on which exported SQL must equal the model, shared by every database's tests."""

import warnings

import numpy as np
import pandas as pd
import pytest
from samples import MODELS, awkward, chain, fitted, messy
from sklearn.tree import DecisionTreeClassifier

from cart_lit import C50Classifier, CARTClassifier, CARTRegressor, export_sql


def on_thresholds(model, rows):
    """`rows`, and copies with a column on each of its thresholds, and just to either side."""
    tree, pieces = model.tree_, [rows]
    for feature, threshold in {
        (s.feature, s.threshold) for m in range(len(tree)) for s in tree.splits(m)
    }:
        column = tree.schema.columns[feature]
        if threshold == np.inf or column.kind not in ("number", "time", "duration"):
            continue
        values = [np.nextafter(threshold, -np.inf), threshold, np.nextafter(threshold, np.inf)]
        if column.kind != "number":
            since = pd.Timedelta(int(threshold) + column.origin, column.tick) + pd.to_timedelta(
                [-1, 0, 1], "us"
            )
            values = (
                since if column.kind == "duration" else pd.Timestamp(0, tz=column.zone) + since
            )
        pieces.append(rows.sample(3, random_state=len(pieces)).assign(**{column.name: values}))
    return pd.concat(pieces, ignore_index=True)


def messy_case(name):
    rows = messy(250, seed=1, blank=0.25)[0].astype({"count": float, "size": object})
    rows.loc[::9, "town"], rows.loc[::11, "size"] = "unseen", "XXL"
    model = fitted(name)[0]
    return model, on_thresholds(model, rows)


def awkward_case(kind):
    X, y = awkward()
    return kind().fit(X, y), X


def numbers_case():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=120) * 10.0 ** rng.integers(-20, 20, 120)})
    model = CARTRegressor().fit(X, rng.normal(size=120))
    return model, on_thresholds(model, X)


def codes_case():
    X = pd.DataFrame(
        {"code": [1, 2, 3, 4, None, 1], "f32": np.float32([0.1, 0.3, 0.1, 0.1, 0.1, 0.3])}
    )
    rows = pd.concat([X, X.assign(f32=np.float32(0.2), code=[7, 1, 1, 3, 1, 1])])
    return CARTClassifier(categorical_features=["code"]).fit(
        X, [True, False, True, False, False, False]
    ), rows


def deep_case():
    X, y = chain()
    X = pd.DataFrame(X, columns=["x"])
    return CARTClassifier().fit(X, y), X


def scikit_learn_case():
    X, score = messy()
    X = X[["price", "noisy"]]
    return DecisionTreeClassifier(max_leaf_nodes=20, random_state=0).fit(X, score > 5), X


CASES = {name: lambda name=name: messy_case(name) for name in MODELS} | {
    "awkward text": lambda: awkward_case(CARTClassifier),
    "awkward text, c50": lambda: awkward_case(C50Classifier),
    "long numbers": numbers_case,
    "codes and float32": codes_case,
    "1,500 deep": deep_case,
    "scikit-learn": scikit_learn_case,
    "one leaf": lambda: (
        C50Classifier().fit({"x": [0, 0]}, ["a", "b"]),
        pd.DataFrame({"x": [1.0]}),
    ),
}


def assert_sql_is_the_model(case, dialect, select):
    """`select(rows, expression)` runs the expression in the database, and keeps the rows' order."""
    model, rows = CASES[case]()
    with warnings.catch_warnings(
        action="ignore", category=UserWarning
    ):  # about the unseen levels
        assert select(rows, export_sql(model, dialect=dialect)) == model.predict(rows).tolist()
        assert (
            select(rows, export_sql(model, dialect=dialect, output="leaf"))
            == model.apply(rows).tolist()
        )
        if hasattr(model, "classes_"):
            expression = export_sql(
                model, dialect=dialect, output="probability", label=model.classes_[0]
            )
            assert select(rows, expression) == pytest.approx(
                model.predict_proba(rows)[:, 0], abs=1e-14
            )
