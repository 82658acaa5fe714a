"""The compiled engine grows the readable grower's tree, however it is run."""

import _thread
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.datasets import make_classification

from cart_lit import C50Classifier, CARTClassifier, CARTRegressor
from cart_lit.engine.choice import ChoosingEngine
from cart_lit.engine.driver import grow_job
from cart_lit.engine.generations import grow_by_generations, is_plain
from cart_lit.engine.sorting import BLANK_RANK, FEW, PLACE, sorted_cells
from cart_lit.engine.threads import Threads
from cart_lit.learn.editing import grow_below
from cart_lit.learn.fitting import make_task
from cart_lit.learn.growing import NUMPY
from cart_lit.learn.pruning import cut_tree
from cart_lit.learn.splitter import OpenNode
from cart_lit.model.schema import Dataset
from cart_lit.model.structure import cut_structure

EXAMPLES = 60 if os.environ.get("NUMBA_DISABLE_JIT") else int(os.environ.get("EXAMPLES", 400))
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


def tied_table(seed, n_classes, n=None):
    """Few distinct values, repeated rows and columns, blanks, categories and awkward weights."""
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


def assert_engines_agree(model, X, y, weights, threads=(1, 2)):
    readable = clone(model).set_params(engine="python").fit(X, y, weights)
    new = np.where(np.random.default_rng(0).random(X.shape) < 0.3, np.nan, X)
    for n_jobs in threads:
        compiled = clone(model).set_params(engine="numba", n_jobs=n_jobs).fit(X, y, weights)
        assert compiled.tree_ == readable.tree_
        assert (
            compiled.tree_.structure.splits == readable.tree_.structure.splits
        ).all()  # margins
        assert (compiled.apply(new) == readable.apply(new)).all()
        assert [readable.apply(row[None])[0] for row in new[:3]] == compiled.apply(new)[
            :3
        ].tolist()


@settings(max_examples=EXAMPLES)
@given(
    st.integers(0, 10**9),
    st.sampled_from([0, 2, 3, 7]),
    st.sampled_from(["gini", "entropy", "misclassification"]),
    OPTIONS,
)
def test_engines_grow_the_identical_tree(seed, n_classes, criterion, options):
    X, y, weights, categorical = tied_table(seed, n_classes)
    model = CARTClassifier(criterion=criterion) if n_classes else CARTRegressor()
    assert_engines_agree(
        model.set_params(categorical_features=categorical, random_state=0, **options),
        X,
        y,
        weights,
    )


@settings(max_examples=EXAMPLES // 2)
@given(
    st.integers(0, 10**9),
    st.sampled_from([0, 2, 3]),
    st.sampled_from(["gini", "entropy", "misclassification", "C5.0"]),
)
def test_engines_agree_on_weights_a_million_times_apart(seed, n_classes, criterion):
    X, y, _, categorical = tied_table(seed, n_classes)
    model = (
        C50Classifier()
        if criterion == "C5.0"
        else CARTClassifier(criterion=criterion, max_depth=5)
    )
    model = (model if n_classes else CARTRegressor(max_depth=5)).set_params(
        categorical_features=categorical
    )
    assert_engines_agree(
        model, X, y, 10 ** np.random.default_rng(seed).uniform(-3, 3, len(y)), [1]
    )


@settings(max_examples=EXAMPLES // 2)
@given(
    st.integers(0, 10**9),
    st.sampled_from([0, 2, 3, 7]),
    st.sampled_from(["gini", "entropy"]),
    OPTIONS,
)
def test_generations_give_the_general_growers_tree(seed, n_classes, criterion, options):
    X, y, _, _ = tied_table(seed, n_classes)
    model = CARTClassifier(criterion=criterion) if n_classes else CARTRegressor()
    model.set_params(
        **options | {"missing": "learn", "max_leaf_nodes": None, "max_features": None}
    )
    y = y if n_classes else y + 1e6 * (X[:, 3] > 0)
    task, on_progress = (
        make_task(*model._prepare(np.nan_to_num(X), y, np.full(len(y), 0.3))),
        [],
    )
    (ours,), (usual,) = grow_by_generations(task, on_progress.append), NUMPY.grow(task)
    assert is_plain(task) and ours.structure == usual.structure and sum(on_progress) == len(y)
    assert (ours.leaf == usual.leaf).all() and (
        ours.structure.splits == usual.structure.splits
    ).all()


@pytest.mark.parametrize("n_values", [4, FEW, FEW + 1, 4 * FEW])
def test_both_sorts_keep_ties_in_order_and_blanks_last(n_values):
    rng = np.random.default_rng(n_values)
    values = np.r_[np.nan, 0.0, rng.normal(size=n_values - 2) * 10.0 ** rng.integers(-300, 300)]
    x = rng.permutation(np.r_[values, values, -0.0, -np.nan])
    cells = sorted_cells(x[:, None], Threads(1))[0]
    order = np.argsort(x, kind="stable")
    ranks = np.unique(x, return_inverse=True)[1]
    assert (cells & PLACE).tolist() == order.tolist()
    assert (cells >> 32).tolist() == np.where(np.isnan(x), BLANK_RANK, ranks)[order].tolist()


@settings(max_examples=EXAMPLES // 4)
@given(st.integers(0, 10**9), st.sampled_from([2, 3, 7]), st.booleans())
def test_engines_grow_the_identical_c50_tree(seed, n_classes, subset):
    X, y, weights, categorical = tied_table(seed, n_classes)
    assert_engines_agree(
        C50Classifier(categorical_features=categorical, subset=subset), X, y, weights
    )


@settings(max_examples=EXAMPLES // 10)
@given(st.integers(0, 10**9), st.sampled_from([3, 7]), st.sampled_from(["gini", "entropy"]))
def test_engines_agree_on_more_levels_than_can_be_listed(seed, n_classes, criterion):
    X, y, weights, _ = tied_table(seed, n_classes, n=150)
    X[:, 0] = np.random.default_rng(seed).integers(0, 25, 150)
    model = CARTClassifier(criterion=criterion, max_depth=3, categorical_features=[0])
    assert_engines_agree(model, X, y, weights)


@pytest.mark.compiled
@pytest.mark.parametrize("n_classes", [0, 2, 5])
@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 7},
        {"max_leaf_nodes": 40},
        {"missing": "surrogate", "max_depth": 6, "max_features": 3},
    ],
    ids=str,
)
def test_tables_large_enough_to_share_among_threads(n_classes, options):
    X, y, weights, categorical = tied_table(n_classes + len(str(options)), n_classes, n=60_000)
    model = (CARTClassifier if n_classes else CARTRegressor)(
        categorical_features=categorical, random_state=0, **options
    )
    assert_engines_agree(model, X, y, weights, threads=(1, 2, 5))


def test_threads_in_the_engine_share_one_tree():
    X, y = make_classification(40_000, 4, random_state=0)
    assert_engines_agree(CARTClassifier(max_depth=2), X, y, None, threads=[2])


@pytest.mark.compiled
def test_a_thousand_levels_and_five_classes():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 1000, (20_000, 1)) * 1.0
    model = CARTClassifier(categorical_features=[0], max_depth=4)
    assert_engines_agree(model, X, X[:, 0] % 5, None)
    assert model.fit(X, X[:, 0] % 5).get_n_leaves() == 5


@pytest.mark.compiled
def test_fits_at_the_same_time_are_safe():
    X, y = make_classification(30_000, random_state=0)
    model = CARTClassifier(engine="numba", n_jobs=2)
    expected = clone(model).fit(X, y).tree_
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda m: m.fit(X, y), [clone(model) for _ in range(4)]))
    models += Parallel(2)(delayed(clone(model).fit)(X, y) for _ in range(2))
    assert all(other.tree_ == expected for other in models)


@pytest.mark.compiled
@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupted_fit_leaves_the_model_as_it_was(n_jobs, monkeypatch):
    X, y = make_classification(100_000, random_state=0)
    model = CARTClassifier(engine="numba", n_jobs=n_jobs, verbose=True).fit(X[:50], y[:50])
    before = model.tree_
    monkeypatch.setattr("tqdm.tqdm.update", lambda *_: _thread.interrupt_main())
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y)
    assert model.tree_ is before


@pytest.mark.parametrize("engine", ["python", "numba"])
def test_verbose_shows_progress(engine, capsys):
    CARTClassifier(engine=engine, verbose=True).fit(*make_classification(60, random_state=0))
    assert "60/60" in capsys.readouterr().err


# Growth from any node

ENGINES = [NUMPY, ChoosingEngine("numba"), ChoosingEngine("numba", n_threads=3)]
TABLES = (
    st.integers(0, 10**9),
    st.sampled_from([0, 2, 3, 7]),
    st.sampled_from(["gini", "entropy", "misclassification"]),
)


def tree_and_rows(seed, n_classes, criterion, options, n=None):
    X, y, weights, categorical = tied_table(seed, n_classes, n)
    model = CARTClassifier(criterion=criterion) if n_classes else CARTRegressor()
    model.set_params(
        categorical_features=categorical, random_state=0, engine="numba", **options
    )
    return model.fit(X, y, weights).tree_, model._prepare(X, y, weights)[0]


def marks(tree, nodes):
    return np.isin(np.arange(len(tree)), nodes)


def random_cut(tree, rng):
    """Some nodes, of which none is below another."""
    ends = rng.random(len(tree)) < rng.choice([0.1, 0.4])
    return np.flatnonzero(ends & cut_structure(tree.structure, ends)[1]).tolist()


def assert_grows_back(tree, nodes, data, engines=ENGINES):
    ends = marks(tree, nodes)
    stem, on_stem = (
        cut_tree(tree, ends),
        np.flatnonzero(ends[cut_structure(tree.structure, ends)[1]]),
    )
    for engine in engines:
        assert grow_below(stem, on_stem.tolist(), data, tree.params, engine) == tree
    assert grow_below(tree, nodes, data, tree.params, engines[-1]) == tree


@settings(max_examples=EXAMPLES // 2)
@given(*TABLES, OPTIONS)
def test_a_tree_that_is_cut_back_grows_again(seed, n_classes, criterion, options):
    options = options | {"max_leaf_nodes": None}
    tree, data = tree_and_rows(seed, n_classes, criterion, options)
    assert_grows_back(tree, random_cut(tree, np.random.default_rng(seed)), data)


@settings(max_examples=EXAMPLES // 4)
@given(*TABLES, OPTIONS, st.integers(2, 20))
def test_it_grows_again_within_the_budget_of_leaves(
    seed, n_classes, criterion, options, budget
):
    # Ties go to the oldest node. These cuts keep the order of age, and others may not.
    options = options | {"max_leaf_nodes": budget}
    tree, data = tree_and_rows(seed, n_classes, criterion, options)
    for nodes in (tree.structure.children(0), [seed % len(tree)]):
        assert_grows_back(tree, nodes, data)


@settings(max_examples=EXAMPLES // 2)
@given(*TABLES, OPTIONS, st.integers(0, 6))
def test_engines_grow_identical_branches_from_any_buds(
    seed, n_classes, criterion, options, n_buds
):
    tree, data = tree_and_rows(seed, n_classes, criterion, options)
    task, rng = make_task(data.drop_weightless(), tree.params), np.random.default_rng(seed)
    # Some buds are empty, some share rows, and some rows are in none.
    chosen = rng.random((n_buds, len(task.X))) < rng.choice([0, 0.1, 0.5, 1], (n_buds, 1))
    open_nodes = [
        OpenNode(np.flatnonzero(rows), int(rng.integers(4)), int(rng.integers(2**32)))
        for rows in chosen
    ]
    task, n_settled = task._replace(open_nodes=open_nodes), []
    compiled = grow_job(task, 2, n_settled.append)
    for branch, expected in zip(compiled, NUMPY.grow(task), strict=True):
        assert branch.structure == expected.structure
        assert branch.leaf.tolist() == expected.leaf.tolist()
    assert sum(n_settled) == chosen.sum()


@pytest.mark.compiled
@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize(
    "options, depth",
    [
        ({}, 2),
        ({}, 12),
        ({"max_leaf_nodes": 40}, 1),
        ({"missing": "surrogate", "max_features": 3}, 1),
    ],
    ids=str,
)
def test_buds_large_or_many_enough_to_share_among_threads(n_classes, options, depth):
    tree, data = tree_and_rows(2, n_classes, "gini", {"max_depth": 15} | options, n=60_000)
    nodes = np.flatnonzero(tree.structure.depth == depth).tolist()
    assert len(nodes) > (256 if depth == 12 else 1)  # more than one byte can number
    engines = [ChoosingEngine("numba", n_threads) for n_threads in (1, 2, 5)]
    assert_grows_back(tree, nodes, data, engines)


@pytest.mark.parametrize("engine", ENGINES[:2], ids=["python", "numba"])
@pytest.mark.parametrize(
    "nodes, message",
    [
        ([1, 2], r"Node 2 lies below another of the nodes \[1, 2\]"),
        ([7], "Node 7 is not in the tree"),
        ([-1], "Node -1 is not in the tree"),
    ],
)
def test_nodes_that_cannot_be_grown_are_named(engine, nodes, message):
    X, y = np.arange(8.0)[:, None], np.arange(8.0)
    tree = CARTRegressor(max_depth=2).fit(X, y).tree_
    data = Dataset(X, y, np.ones(8), tree.schema)
    with pytest.raises(ValueError, match=message):
        grow_below(tree, nodes, data, tree.params, engine)


@pytest.mark.compiled
@pytest.mark.parametrize("n_rows", [None, 2000], ids=["root", "a tenth"])
def test_only_the_rows_to_grow_are_sorted_and_the_table_is_not_copied(n_rows):
    X, y = make_classification(20_000, 100, random_state=0)
    data, params = CARTClassifier(max_depth=3)._prepare(X, y, None)
    task = make_task(data, params)._replace(
        open_nodes=n_rows and [OpenNode(np.arange(n_rows), 0, 0)]
    )
    grow_job(task)  # so that compiling is not counted
    tracemalloc.start()
    try:
        grow_job(task)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (0.3 if n_rows else 1.5) * X.nbytes  # the cells alone are 0.1 or 1
