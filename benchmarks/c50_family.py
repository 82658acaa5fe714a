"""C5.0's trees, rule sets, boosting and winnowing beside R's C50, on the same folds."""

import os
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from accuracy import public_tables
from timing import run_r, seconds, table

from cart_lit import C50BoostedClassifier, C50Classifier, C50RuleClassifier, CARTClassifier
from cart_lit.learn.selection import assign_folds

N_DEALS = 3
MODELS = {
    "tree": C50Classifier(),
    "rules": C50RuleClassifier(),
    "boosted": C50BoostedClassifier(),
    "winnowed": C50Classifier(winnow=True),
}


def size_of(model: Any) -> int:
    if hasattr(model, "estimators_"):
        return sum(map(size_of, model.estimators_))
    return model.get_n_leaves() if hasattr(model, "tree_") else len(model.rule_set_.rules)


def held_out(model: Any, X: pd.DataFrame, y: pd.Series, deals: list[np.ndarray]) -> dict:
    tests = (fold == k for fold, k in product(deals, range(5)))
    scores = [
        (model.fit(X[~test], y[~test]).score(X[test], y[test]), size_of(model))
        for test in tests
    ]
    return dict(zip(("accuracy", "size"), np.mean(scores, axis=0).tolist()))


def c50_family() -> list[dict]:
    rows = []
    for name, path in public_tables():
        frame = pd.read_csv(path)
        X, y = frame.drop(columns=["y", "fold"]), frame.y
        deals = [
            assign_folds(y.to_numpy(str), 5, np.random.RandomState(i)) for i in range(N_DEALS)
        ]
        pd.concat([frame, pd.DataFrame(np.transpose(deals)).add_prefix("deal")], axis=1).to_csv(
            path, index=False, na_rep="NA"
        )
        theirs = run_r("c50_family.R", path, rscript=os.environ.get("C50_RSCRIPT", "Rscript"))
        ours: dict = {kind: held_out(model, X, y, deals) for kind, model in MODELS.items()}
        ours["seconds"] = seconds(
            partial(C50Classifier().fit, X[deals[0] > 0], y[deals[0] > 0])
        )
        rows.append({"table": name, "cart_lit": ours, "C50": theirs})
    return rows


def c50_scaling() -> dict:
    rng = np.random.default_rng(0)
    levels = rng.integers(0, 1000, (10_000, 1))
    classes = np.where(
        rng.random(10_000) < 0.7, levels[:, 0] % 100, rng.integers(0, 100, 10_000)
    )
    cases = {
        "10,000 rows, 1,000 levels, 100 classes": ((levels, classes), [0]),
        "10,000 rows, 20 numbers, 10 classes": (
            table("classification", 10_000, n_classes=10),
            None,
        ),
    }
    return {
        name: {
            kind.__name__: seconds(
                partial(kind(categorical_features=marked, engine="numba").fit, *data)
            )
            for kind in (C50Classifier, CARTClassifier)
        }
        for name, (data, marked) in cases.items()
    }
