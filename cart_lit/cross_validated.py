"""Pickles of format 1 name this module. It is here so that they open."""

from .estimators.cross_validated import CARTClassifierCV, CARTRegressorCV  # noqa: F401
