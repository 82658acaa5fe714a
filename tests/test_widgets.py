"""What Python prepares for the widgets. tests/site drives them in a browser."""

import numpy as np
import pytest
from samples import MODELS, chain, fitted

from cart_lit import CARTClassifier, CARTRegressor, explain_split
from cart_lit.widgets import drag_threshold, follow_row, grow_and_prune


@pytest.mark.parametrize("name", MODELS)
def test_every_widget_takes_every_model(name, tmp_path):
    model, X, y = fitted(name, n=80)
    growth = grow_and_prune(model, X, y, X[:9], y[:9], features=["town", "joined"])
    assert len(growth.data["growing"][-1]["leaves"]) == model.get_n_leaves()
    follow = follow_row(model, X[:3], features=["price", "town"])
    for row, leaf in zip(follow.data["rows"], model.apply(X[:3])):
        assert leaf in follow.data["outcomes"][row["outcomes"][0]]["nodes"]
    threshold = drag_threshold(model, X, y)
    assert len(threshold.data["columns"]) == 8
    for widget in (growth, follow, threshold):
        widget.save(tmp_path / "page.html")
        assert f'data-widget="{widget.kind}"' in (
            tmp_path / "page.html"
        ).read_text() and ".save" in repr(widget)


@pytest.mark.parametrize("kind", [CARTClassifier, CARTRegressor])
def test_one_column(kind):
    X, y = np.arange(9.0)[:, None], [0, 0, 0, 1, 0, 1, 1, 2, 2]
    model = kind().fit(X, y)
    (column,) = drag_threshold(model, X, y).data["columns"]
    shown = float(column["cuts"][column["best"][0]]["working"][0].split()[-1])
    assert shown == pytest.approx(explain_split(model, X, y).cost, abs=5e-4)
    assert (
        "Training error: 0" in grow_and_prune(model, X, y, X, y).data["growing"][-1]["summary"]
    )


def test_limits_are_named():
    X, y = chain()
    deep, stump = CARTClassifier().fit(X, y), CARTClassifier(max_depth=1).fit(X, y)
    towns = {"town": ["a", "b"]}, [0, 1]
    for make, cause in [
        (lambda: drag_threshold(stump, X, y), "1,000 rows"),
        (lambda: drag_threshold(CARTClassifier().fit(*towns), *towns), "no threshold"),
        (lambda: grow_and_prune(deep, X, y, X, y), "64 leaves"),
        (lambda: follow_row(deep, X[:1]), "64 leaves"),
        (lambda: follow_row(stump, X), "30 rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            make()
