"""Accuracy and size on public tables, with the same five folds for every library."""

from typing import Any

import numpy as np
import pandas as pd
from common import run_r, write_public_tables

from cart_lit import C50Classifier, CARTClassifierCV


def score(model: Any, table: pd.DataFrame) -> list[dict]:
    X, results = table.drop(columns=["y", "fold"]), []
    for k in range(5):
        test = table.fold == k
        tree = model.fit(X[~test], table.y[~test]).tree_
        sizes = np.sort(tree.weight[tree.structure.is_leaf])
        results.append(
            {
                "accuracy": model.score(X[test], table.y[test]),
                "leaves": len(sizes),
                "sizes": sizes,
            }
        )
    return results


def score_c50py(table: pd.DataFrame) -> list[dict]:
    from c50py import C5Classifier

    X, results = table.drop(columns=["y", "fold"]), []
    for k in range(5):
        test = table.fold == k
        model = C5Classifier().fit(X[~test], table.y[~test])
        results.append(
            {
                "accuracy": model.score(X[test], table.y[test]),
                "leaves": len(model.export_rules()),
            }
        )
    return results


def same_leaves(ours: dict, theirs: dict) -> bool:
    """Whether two trees have leaves of the same weights and the same test accuracy."""
    return (
        len(ours["sizes"]) == len(theirs["sizes"])
        and np.allclose(ours["sizes"], theirs["sizes"], rtol=0, atol=0.02)
        and abs(ours["accuracy"] - theirs["accuracy"]) < 1e-5
    )


def measure_accuracy() -> list[dict]:
    rows = []
    for name, path in write_public_tables():
        table = pd.read_csv(path)
        folds = {
            "CARTClassifierCV": score(CARTClassifierCV(), table),
            "rpart": run_r("score_peer.R", "rpart", path),
            "C50Classifier": score(C50Classifier(), table),
            "C50": run_r("score_peer.R", "c50", path),
            "c50py": score_c50py(table),
        }
        means = {
            library: {
                key: float(np.mean([fold[key] for fold in results]))
                for key in ("accuracy", "leaves")
            }
            for library, results in folds.items()
        }
        identical = sum(map(same_leaves, folds["C50Classifier"], folds["C50"]))
        rows.append({"table": name, "identical": int(identical)} | means)
    return rows
