"""Pickles of format 1 look for this function here. It is imported so that they open."""

from .models import tree_from_state  # noqa: F401
