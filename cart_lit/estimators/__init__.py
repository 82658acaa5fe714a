"""Pickles of format 1 look for these two estimators here. They are imported so that those open."""

from .cart import CARTClassifier, CARTRegressor  # noqa: F401
