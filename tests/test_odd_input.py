"""The kernels check no index, so an odd array or a damaged tree must be put right or refused first."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.base import clone
from strategies import ENGINES

import cart_lit as cl

pytestmark = pytest.mark.parametrize("engine", ENGINES)


def make_table(n=90):
    """Values that float16 holds exactly. The last feature can stand for levels."""
    rng = np.random.default_rng(0)
    X = np.column_stack(
        [
            rng.permutation(n) / 4,
            rng.normal(size=n).round() * (rng.random(n) < 0.4),
            rng.integers(0, 4, n),
        ]
    )
    y = (X[:, 0] > 11) + X[:, 2] % 2 + (X[:, 1] > 0)
    return X, y, rng.integers(1, 5, n) / 2


def misalign(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    assert not moved.flags.aligned
    return moved


FORMS = {
    "strided": lambda a: a.repeat(2, axis=-1).repeat(3, axis=0)[::3][..., ::2],
    "negative strides": lambda a: np.flip(np.flip(a).copy()),
    "Fortran": np.asfortranarray,
    "read-only": lambda a: np.frombuffer(a.tobytes()).reshape(a.shape),
    "unaligned": misalign,
    "unaligned Fortran": lambda a: misalign(a.T).T,
    "byte-swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "float16": lambda a: a.astype(np.float16),
    "float32": lambda a: a.astype(np.float32),
    "long double": lambda a: a.astype(np.longdouble),
    "masked": np.ma.masked_array,
}
MODELS = [
    cl.CARTClassifier(missing="surrogate"),
    cl.CARTRegressor(criterion="absolute_error", max_depth=2),
    cl.CARTRegressor(splitter="random", max_depth=3, random_state=0),
    cl.C50Classifier(),
]


@pytest.mark.parametrize("form", FORMS)
def test_any_layout_of_an_array_gives_one_tree(form, engine):
    X, y, weights = table = make_table()
    X[::7, 0] = np.nan
    odd = list(map(FORMS[form], table))
    for model in MODELS:
        expected = clone(model).set_params(engine=engine).fit(*table)
        found = clone(expected).fit(*odd)
        assert found.tree_ == expected.tree_ and len(found.tree_) > 1
        assert (found.apply(odd[0]) == expected.apply(X)).all()
        assert (cl.shap_values(found, odd[0]).values == cl.shap_values(found, X).values).all()
    np.testing.assert_array_equal(odd[0], X)


def test_strides_of_zero(engine):
    X, y, _ = make_table()
    repeated, ones = np.broadcast_to(X[:, :1], X.shape), np.broadcast_to(1.0, len(y))
    model = cl.CARTRegressor(engine=engine)
    expected = clone(model).fit(repeated.copy(), y)
    assert model.fit(repeated, y, ones).tree_ == expected.tree_
    assert (model.apply(np.broadcast_to(X[5], X.shape)) == expected.apply(X)[5]).all()


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(
    "part, words",
    [(np.s_[:0], "no rows"), (np.s_[:, :0], "no columns"), (np.s_[:, :2], "expecting 3")],
)
def test_too_few_rows_or_columns(part, words, form, engine):
    X, y, _ = make_table()
    model = cl.CARTRegressor(engine=engine, max_depth=2).fit(X, y)
    for call in model.predict, lambda X: model.grow(X, y), lambda X: cl.shap_values(model, X):
        with pytest.raises(ValueError, match=words):
            call(form(X[part]))


@pytest.mark.parametrize("kind", [cl.CARTClassifier, cl.CARTRegressor, cl.C50Classifier])
def test_arrays_of_different_lengths(kind, engine):
    X, y, weights = make_table()
    for table in (X[:0], y[:0]), (X, y[1:]), (X[1:], y), (X, y, weights[1:]):
        with pytest.raises(ValueError, match="rows"):
            kind(engine=engine).fit(*table)


@pytest.mark.parametrize("size", [2**31, 2**63, 10**30])
def test_limits_beyond_any_integer_type(size, engine):
    X, y, _ = make_table()
    model = cl.CARTClassifier(engine=engine, missing="surrogate", random_state=0)
    expected = clone(model).fit(X, y).tree_
    for name in "max_depth", "max_leaf_nodes", "max_surrogates", "max_features":
        assert clone(model).set_params(**{name: size}).fit(X, y).tree_ == expected
    for name in "min_samples_split", "min_samples_leaf":
        assert len(clone(model).set_params(**{name: size}).fit(X, y).tree_) == 1
    assert len(cl.C50Classifier(engine=engine, min_cases=size).fit(X, y).tree_) == 1


@pytest.mark.parametrize("form", [sp.csr_array, sp.csc_array])
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_sparse_indices_may_be_unsorted_and_repeated(form, index_type, engine):
    X, y, _ = make_table()
    odd = form(X)
    assert odd.has_canonical_format  # SciPy remembers this, and is wrong from here on
    line = np.repeat(np.arange(len(odd.indptr) - 1), 2 * np.diff(odd.indptr))
    order = np.lexsort((np.random.default_rng(0).random(len(line)), line))
    odd.data, odd.indptr = odd.data.repeat(2)[order] / 2, 2 * odd.indptr.astype(index_type)
    odd.indices = odd.indices.repeat(2)[order].astype(index_type)
    expected = cl.CARTRegressor(engine=engine).fit(X, y)
    assert clone(expected).fit(odd, y).tree_ == expected.tree_
    assert (expected.apply(odd) == expected.apply(X)).all()


def put(array, position, value):
    array[position] = value


DAMAGED_MATRICES = [
    *[
        (form, damage)
        for form in (sp.csr_array, sp.csc_matrix, sp.bsr_array)
        for damage in (
            lambda X: put(X.indices, 0, 10**9),
            lambda X: put(X.indices, 0, -1),
            lambda X: put(X.indptr, -1, 10**9),
            lambda X: put(X.indptr, 1, 10**9),
            lambda X: put(X.indptr, [1, -1], [10**9, 0]),
            lambda X: setattr(X, "data", X.data[:1]),
            lambda X: setattr(X, "indptr", X.indptr[:-1]),
        )
    ],
    (sp.csr_array, lambda X: put(X.indices, 0, 3)),
    (sp.coo_array, lambda X: put(X.row, 0, 10**9)),
    (sp.coo_array, lambda X: put(X.col, 0, -1)),
    (sp.lil_array, lambda X: put(X.rows[0], 0, 10**9)),
]


@pytest.mark.parametrize("form, damage", DAMAGED_MATRICES)
def test_sparse_indices_out_of_range_are_refused(form, damage, engine):
    X, y, _ = make_table()
    model, matrix = cl.CARTRegressor(engine=engine, max_depth=1).fit(X, y), form(X)
    damage(matrix)
    for call in model.predict, model.tree_.apply, lambda X: model.fit(X, y):
        with pytest.raises(ValueError, match="X is a damaged sparse matrix"):
            call(matrix)


@cache
def fit_on_levels():
    X, y, _ = make_table()
    return cl.CARTRegressor(categorical_features=[2], missing="surrogate").fit(X, y)


# The table of a saved file, one of its lists, and a wrong first entry.
DAMAGED_TREES = [
    ("splits", "feature", 3),
    ("splits", "feature", 10**9),
    ("splits", "feature", -1),
    ("splits", "n_levels", 10**9),
    ("splits", "n_levels", -1),
    ("nodes", "depth", 1),
    ("nodes", "depth", -1),
    ("nodes", "n_splits", 0),
    ("nodes", "n_splits", 10**9),
    ("nodes", "fallback", 2),
    ("nodes", "fallback", -1),
    ("levels", "branch", 2),
    ("levels", "branch", -2),
]


@pytest.mark.parametrize("table, name, value", [*DAMAGED_TREES, ("levels", "code", 4)])
def test_a_file_with_an_index_out_of_range_is_refused(table, name, value, engine, tmp_path):
    cl.save(fit_on_levels(), path := tmp_path / "model.json")
    saved = json.loads(path.read_text())
    saved["parameters"]["engine"], saved["tree"][table][name][0] = engine, value
    path.write_text(json.dumps(saved))
    with pytest.raises(ValueError, match="not a valid saved model"):
        cl.load(path)


def rebuild(engine, **parts):
    """A model whose tree has had `parts` of its structure replaced by hand."""
    tree = fit_on_levels().tree_
    model = clone(fit_on_levels()).set_params(engine=engine)
    return model._adopt(replace(tree, structure=replace(tree.structure, **parts)))


def assert_refused(model):
    X, y, _ = make_table()
    for call in model.predict, lambda X: model.refit(X, y), lambda X: cl.shap_values(model, X):
        with pytest.raises(ValueError, match="not a valid tree"):
            call(X)
    with pytest.raises(ValueError, match="not a valid tree"):
        model.prune(ccp_alpha=0.01)


@pytest.mark.parametrize("table, name, value", DAMAGED_TREES)
def test_a_hand_built_tree_with_an_index_out_of_range_is_refused(table, name, value, engine):
    part = name if table == "nodes" else table
    array = getattr(fit_on_levels().tree_.structure, part).copy()
    (array if table == "nodes" else array[name])[0] = value
    assert_refused(rebuild(engine, **{part: array}))


@pytest.mark.parametrize("part", ["depth", "n_splits", "fallback", "splits", "levels"])
def test_a_hand_built_tree_with_a_short_array_is_refused(part, engine):
    assert_refused(
        rebuild(engine, **{part: getattr(fit_on_levels().tree_.structure, part)[:-1]})
    )


def test_hand_built_estimates_need_an_entry_for_each_node(engine):
    model = rebuild(engine)
    model.tree_ = replace(model.tree_, estimates=model.tree_.estimates.repeat(2))
    assert_refused(model)


def test_hand_built_constraints_need_a_sign_for_each_feature(engine):
    X, y, _ = make_table()
    model = cl.CARTRegressor(engine=engine, max_depth=1).fit(X, y).prune(n_leaves=1)
    params = replace(model.tree_.params, monotonic_cst=(1,))
    model.tree_ = replace(model.tree_, params=params)
    with pytest.raises(ValueError, match="monotonic_cst"):
        model.grow(X, y)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("row", [0, 127, 128, 302])
def test_infinity_is_refused_in_any_row_of_a_feature_that_the_tree_reads(engine, order, row):
    X = np.array(np.random.default_rng(0).normal(size=(303, 3)), order=order)
    model = cl.CARTClassifier(engine=engine).fit(X, y := X[:, 1] > 0)
    X[row, 2] = np.inf
    assert model.score(X, y) == 1
    X[row, 1] = -np.inf
    for rows in X, X[row : row + 1]:
        with pytest.raises(ValueError, match="'x1' contains infinity"):
            model.predict(rows)
