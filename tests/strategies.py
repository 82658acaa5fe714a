"""Small tables full of ties, and hypothesis's strategies for the options to fit them with."""

import os

import numpy as np
import pytest
from hypothesis import strategies as st

from cart_lit import CARTClassifier, CARTRegressor

ENGINES = ["python", pytest.param("compiled", marks=pytest.mark.compiled)]
EXAMPLES = int(os.environ.get("EXAMPLES", 400))
OPTIONS = st.fixed_dictionaries(
    {"missing": st.sampled_from(["learn", "surrogate"])},
    optional={
        "max_depth": st.integers(1, 5),
        "min_samples_leaf": st.integers(1, 5),
        "min_samples_split": st.integers(2, 12),
        "min_weight_fraction_leaf": st.sampled_from([0.0, 0.05]),
        "min_impurity_decrease": st.sampled_from([0.0, 0.01]),
        "max_leaf_nodes": st.integers(2, 12),
        "max_features": st.integers(1, 3),
        "max_surrogates": st.integers(0, 3),
    },
)
FOR_NUMBERS = [{"criterion": name} for name in ("squared_error", "poisson", "absolute_error")]
FOR_NUMBERS += [{"criterion": "quantile", "quantile": q} for q in (0.1, 0.75)]
FOR_CLASSES = [{"criterion": name} for name in ("gini", "entropy", "misclassification")]
CASES = st.integers(0, 10**9), st.sampled_from([0, 0, 0, 2, 3]), OPTIONS


def tied_table(seed, n_classes, n=None):
    """Few distinct values, repeated rows and columns, missing values, levels and awkward weights."""
    rng = np.random.default_rng(seed)
    n = n or rng.integers(2, 90)
    X = rng.integers(0, rng.choice([2, 4, 16, 1000], 5), (n, 5)) * rng.choice(
        [1, 0.1, -1e-3], 5
    )
    X[:, 1] = X[:, 0] if rng.random() < 0.3 else X[:, 1]
    X = X[rng.integers(0, n, n)]
    y = np.where(
        rng.random(n) < 0.5,
        rng.integers(0, n_classes or 4, n),
        X[:, 2].argsort().argsort() * (n_classes or 4) // n,
    )
    X[rng.random(X.shape) < rng.choice([0, 0, 0.2, 0.7], 5)] = np.nan
    weights = [None, rng.choice([0, 0.1, 0.2, 0.3, 1], n), rng.uniform(0.01, 3, n)][
        rng.integers(3)
    ]
    if weights is not None:
        weights[0] = 1
    return X, y if n_classes else y * 0.1, weights, np.flatnonzero(rng.random(5) < 0.3).tolist()


def tied_case(seed, n_classes, options):
    """A model with any criterion, splitter and constraints, and a table for it."""
    X, y, weights, categorical = tied_table(seed, n_classes)
    rng = np.random.default_rng(seed + 1)
    if rng.random() < 0.3:
        X[:, 0], categorical = rng.integers(0, 25, len(X)), sorted({0, *categorical})
    options = options | rng.choice(FOR_CLASSES if n_classes else FOR_NUMBERS)
    options |= {"splitter": rng.choice(["best", "random"]), "categorical_features": categorical}
    if n_classes < 3 and rng.random() < 0.5:
        signs = rng.integers(-1, 2, 5) * ~np.isin(range(5), categorical)
        options |= {"monotonic_cst": signs, "missing": "learn"}
    y[0] += not n_classes  # an event
    model = (CARTClassifier if n_classes else CARTRegressor)(random_state=seed, **options)
    return model, X, y, weights
