"""Pickles of format 1 name this module. It is here so that they open."""

from .estimators.c50 import C50Classifier  # noqa: F401
