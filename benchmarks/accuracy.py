"""Accuracy and size on public tables, with the same five folds for every library.

Run this file with the path of an Rscript that has C50, to store C5.0's results anew.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import HERE, run_r

from cart_lit import C50Classifier, CARTClassifierCV
from cart_lit.learn.selection import assign_folds

STORED_C50 = HERE / "c50_results.json"


def public_tables() -> Iterator[tuple[str, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        for name in run_r("public_tables.R", folder):
            path = Path(folder, f"{name}.csv")
            table = pd.read_csv(path)
            fold = assign_folds(table.y.to_numpy(str), 5, np.random.RandomState(0))
            table.assign(fold=fold).to_csv(path, index=False, na_rep="NA")
            yield name, path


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


def accuracy() -> list[dict]:
    stored, rows = json.loads(STORED_C50.read_text()), []
    for name, path in public_tables():
        table = pd.read_csv(path)
        folds = {
            "CARTClassifierCV": score(CARTClassifierCV(), table),
            "rpart": run_r("score_peer.R", "rpart", path),
            "C50Classifier": score(C50Classifier(), table),
            "C50": stored[name],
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


if __name__ == "__main__":
    results = {
        name: run_r("score_peer.R", "c50", path, rscript=sys.argv[1])
        for name, path in public_tables()
    }
    STORED_C50.write_text(json.dumps(results, separators=(",", ":")) + "\n")
