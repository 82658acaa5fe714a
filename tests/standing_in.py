"""A pytest plugin that puts our estimators in the place of scikit-learn's trees."""

import json
import os
from pathlib import Path
from types import FunctionType

import sklearn.ensemble  # first, so that its forests keep their own trees
import sklearn.tree

from cart_lit import CARTClassifier, CARTRegressor


def with_defaults(init, **defaults):
    twin = FunctionType(init.__code__, init.__globals__)
    twin.__kwdefaults__ = init.__kwdefaults__ | defaults
    return twin


class ExtraTreeClassifier(CARTClassifier):
    __init__ = with_defaults(CARTClassifier.__init__, splitter="random", max_features="sqrt")


class ExtraTreeRegressor(CARTRegressor):
    __init__ = with_defaults(CARTRegressor.__init__, splitter="random", max_features=1.0)


sklearn.tree.DecisionTreeClassifier = CARTClassifier
sklearn.tree.DecisionTreeRegressor = CARTRegressor
sklearn.tree.ExtraTreeClassifier = ExtraTreeClassifier
sklearn.tree.ExtraTreeRegressor = ExtraTreeRegressor
OUTCOMES = []


def pytest_runtest_logreport(report):
    if report.when == "call" or report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        OUTCOMES.append(
            [report.nodeid.split("::")[-1], report.outcome, crash and crash.message]
        )


def pytest_sessionfinish():
    Path(os.environ["OUTCOMES"]).write_text(json.dumps(OUTCOMES))
