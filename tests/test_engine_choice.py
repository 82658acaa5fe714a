"""Everything works without the compiled engine, and a user who needs it is told how to get it."""

import sys
import warnings

import pytest
from sklearn.datasets import make_classification
from strategies import ENGINES

import cart_lit as cl
from cart_lit.engine import choice

X, y = make_classification(200, 5, random_state=0)
KINDS = [cl.CARTClassifier, cl.C50Classifier]


@pytest.fixture
def remove_engine(monkeypatch):
    """A function that makes the engine's import fail, as it does where none was built."""

    def forget():
        choice.load_kernels.cache_clear()
        choice.suggest_building.cache_clear()

    def remove():
        monkeypatch.setitem(sys.modules, "cart_lit.engine._compiled", None)
        forget()

    forget()
    yield remove
    forget()


def fit_models(engine):
    models = [
        cl.CARTClassifier(engine=engine).fit(X, y),
        cl.CARTClassifierCV(cv=3, max_depth=4, random_state=0, engine=engine).fit(X, y),
        cl.C50Classifier(engine=engine).fit(X, y),
    ]
    models.append(models[0].prune(n_leaves=4))
    return [(model.tree_, model.predict(X).tolist()) for model in models]


@pytest.mark.compiled
def test_auto_gives_the_same_trees_without_the_engine(remove_engine):
    expected = fit_models("compiled")
    remove_engine()
    assert fit_models("auto") == expected


@pytest.mark.compiled
def test_auto_uses_the_engine_and_python_does_not(monkeypatch):
    kernels, used = choice.load_kernels(), set()

    class Watched:
        def __getattr__(self, name):
            used.add(name)
            return getattr(kernels, name)

    monkeypatch.setattr(choice, "load_kernels", Watched)
    fit_models("python")
    assert not used
    fit_models("auto")
    assert used >= {"grow_task", "grow_c50_task", "route_table", "collapse_nodes"}


@pytest.mark.parametrize("kind", KINDS)
def test_asking_for_an_absent_engine_is_a_clear_error(kind, remove_engine):
    remove_engine()
    model = kind().fit(X, y).set_params(engine="compiled")
    for call in lambda: model.predict(X), lambda: model.fit(X, y):
        with pytest.raises(ImportError, match="install a C compiler.*engine='auto'"):
            call()


def list_warnings(model):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(X, y).fit(X, y)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_job_says_once_how_to_get_the_engine(kind, remove_engine, monkeypatch):
    remove_engine()
    monkeypatch.setattr(choice, "LONG_WAIT", float("inf"))
    assert not list_warnings(kind())
    monkeypatch.setattr(choice, "LONG_WAIT", -1)
    assert not list_warnings(kind(engine="python"))
    (message,) = list_warnings(kind())
    assert "install a C compiler" in message


@pytest.mark.compiled
def test_a_long_job_says_nothing_if_the_engine_is_there(remove_engine, monkeypatch):
    monkeypatch.setattr(choice, "LONG_WAIT", -1)
    assert not list_warnings(cl.CARTClassifier())
    assert not list_warnings(cl.CARTClassifier(criterion=cl.gini, max_depth=1))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", KINDS)
def test_verbose_shows_progress(kind, engine, capsys):
    kind(engine=engine).fit(X, y)
    assert not capsys.readouterr().err
    kind(engine=engine, verbose=True).fit(X, y)
    assert "200/200" in capsys.readouterr().err
