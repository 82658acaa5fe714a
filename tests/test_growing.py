"""The grower against brute force and scikit-learn, and what a tree must not depend on."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import chain, same_groups, thirds, tie_free
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from strategies import ENGINES

from cart_lit import (
    CARTClassifier,
    CARTRegressor,
    explain_split,
    export_graphviz,
    export_rules,
    export_text,
    gini,
)


def weighted_impurity(y, w, criterion):
    """Weight times impurity, written without the library."""
    if criterion == "squared_error":
        return (w * (y - np.average(y, weights=w)) ** 2).sum()
    p = np.array([w[y == k].sum() for k in set(y)]) / w.sum()
    return (
        w.sum()
        * {"gini": 1 - p @ p, "entropy": -p @ np.log2(p), "misclassification": 1 - p.max()}[
            criterion
        ]
    )


def every_left_side(X, categorical):
    for j, x in enumerate(X.T):
        values = np.unique(x[~np.isnan(x)])
        if j in categorical:
            subsets = [s for size in range(len(values) + 1) for s in combinations(values, size)]
        else:
            subsets = [values[:size] for size in range(len(values) + 1)]
        for subset in subsets:
            yield np.isin(x, subset)
            yield np.isin(x, subset) | np.isnan(x)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            *[st.sampled_from([0, 1, 2, 3, 4, np.nan])] * 3,
            st.integers(0, 2),
            st.sampled_from([0.3, 1, 1, 2]),
        ),
        min_size=2,
        max_size=25,
    ),
    st.sampled_from(["gini", "entropy", "misclassification", "squared_error"]),
    st.integers(1, 3),
)
def test_every_split_is_the_best_by_brute_force(rows, criterion, least):
    rows = np.array(rows, float)
    X, y, w = rows[:, :3], rows[:, 3].astype(int), rows[:, 4]
    kind = CARTRegressor if criterion == "squared_error" else CARTClassifier
    model = kind(
        criterion=criterion, min_samples_leaf=least, categorical_features=[2], engine="python"
    ).fit(X, y, w)
    for node, here in zip(model.tree_, model.decision_path(X).toarray().T.astype(bool)):
        costs = [
            sum(
                weighted_impurity(y[here][side], w[here][side], criterion)
                for side in (left, ~left)
            )
            for left in every_left_side(X[here], [2])
            if min(left.sum(), (~left).sum()) >= least
        ]
        assert node.n_rows == here.sum()
        assert bool(node.children) == (bool(costs) and len(set(y[here])) > 1)
        if node.children:
            reached = sum(
                model.tree_[m].weight * model.tree_[m].impurity for m in node.children
            )
            assert reached == pytest.approx(min(costs), abs=1e-9)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize(
    "options",
    [
        {"min_samples_leaf": 4},
        {"max_depth": 3},
        {"max_leaf_nodes": 9},
        {"min_samples_split": 0.1, "min_samples_leaf": 0.02},
        {"min_weight_fraction_leaf": 0.04},
        {"min_impurity_decrease": 0.006},
        {"ccp_alpha": 0.008},
    ],
    ids=str,
)
@pytest.mark.parametrize("missing_share", [0, 0.15])
def test_leaves_are_scikit_learns_on_tie_free_data(criterion, options, missing_share):
    X, y, w = tie_free(len(str(options)))
    X[np.random.default_rng(0).random(X.shape) < missing_share] = np.nan
    is_number = criterion == "squared_error"
    kinds, y = (
        ((CARTRegressor, DecisionTreeRegressor), y)
        if is_number
        else ((CARTClassifier, DecisionTreeClassifier), thirds(y))
    )
    ours, theirs = (
        kind(**{"criterion": criterion, "min_impurity_decrease": 1e-9} | options).fit(X, y, w)
        for kind in kinds
    )
    assert same_groups(ours.apply(X), theirs.apply(X))
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert ours.get_depth() == theirs.get_depth()


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3, 2: 0.5}])
def test_class_weights_and_importances_are_scikit_learns(class_weight):
    X, y, w = tie_free(1)
    ours, theirs = (
        k(max_depth=3, class_weight=class_weight).fit(X, thirds(y), w)
        for k in (CARTClassifier, DecisionTreeClassifier)
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
    assert (ours.decision_path(X) != theirs.decision_path(X)).nnz == 0


def test_iris():
    tree = CARTClassifier(max_depth=2).fit(*load_iris(return_X_y=True)).tree_
    assert [node.value.tolist() for node in tree if not node.children] == [
        [50, 0, 0],
        [0, 49, 5],
        [0, 1, 45],
    ]


def test_a_python_criterion_grows_the_same_tree():
    X, y = load_iris(return_X_y=True)
    assert (
        CARTClassifier(criterion=lambda counts: gini(counts)).fit(X, y).tree_.structure
        == CARTClassifier().fit(X, y).tree_.structure
    )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "x",
    [
        [1700000000, 1700000060],
        [0, 1e-8],
        [1, np.nextafter(1, 2)],
        [-1.7e308, 1.7e308],
        [0, 5e-324],
        [1.6e308, 1.7e308],
    ],
)
def test_any_two_values_are_told_apart(x, engine):
    X = np.array(x, float)[:, None]
    assert CARTClassifier(engine=engine).fit(X, [0, 1]).predict(X).tolist() == [0, 1]
    assert CARTRegressor(engine=engine).fit([[0], [1]], x).predict([[0], [1]]).tolist() == x


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", [CARTClassifier, CARTRegressor])
@pytest.mark.parametrize("seed", range(4))
def test_offset_scale_order_and_absent_rows_change_nothing(kind, engine, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (80, 3)) * 1.0
    y = rng.integers(0, 3, 80)
    w = rng.integers(1, 4, 80) * 1.0
    model, order = kind(engine=engine), rng.permutation(80)
    tree, leaves = model.fit(X, y, w).tree_, model.apply(X)
    assert model.fit(X[order], y[order], w[order]).tree_ == tree
    assert model.fit(np.r_[X, X + 0.5], np.r_[y, y], np.r_[w, 0 * w]).tree_ == tree
    for moved in (X + 1.7e9, X * 1e-12, X * 0.1 + 0.7):
        assert (model.fit(moved, y, w).apply(moved) == leaves).all()
    for scale in (1e-200, 0.1, 1e200):
        assert (model.fit(X, y, w * scale).apply(X) == leaves).all()
    for target in (y + 1e9, y * 1e-8, y * 0.1, y * -1e150) if kind is CARTRegressor else ():
        assert (model.fit(X, target, w).apply(X) == leaves).all()


def test_a_tree_1500_levels_deep():
    X, y = chain()
    model = pickle.loads(pickle.dumps(CARTClassifier().fit(X, y)))
    assert model.get_depth() == 1500 and (model.predict(X) == y).all()
    assert len(export_text(model).splitlines()) == 3001 and len(export_rules(model)) == 1501
    assert export_graphviz(model).count("->") == 3000
    assert model.prune(n_leaves=1).get_n_leaves() == 1


def test_random_cuts_follow_the_seed_and_cover_the_range():
    X, y = np.arange(100.0)[:, None], np.arange(100) >= 50
    models = [
        CARTClassifier(splitter="random", max_depth=1, random_state=s) for s in range(200)
    ]
    cuts = [model.fit(X, y).tree_.threshold[0] for model in models]
    assert np.histogram(cuts, 4, (0, 99))[0].min() > 30
    assert models[7].fit(X[::-1], y[::-1]).tree_.threshold[0] == cuts[7]
    assert "at random" in str(explain_split(models[7], X, y))
