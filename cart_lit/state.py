"""Pickles of formats 1 and 2 name this module, and two below it. It is here so that they open."""

import sys

from .storage.state import open_part

tree_from_state = rule_set_from_state = open_part
sys.modules[f"{__name__}.models"] = sys.modules[f"{__name__}.rule_sets"] = sys.modules[__name__]
