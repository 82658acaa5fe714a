"""Decision trees, derived step by step: a book that is also an exact, fast library."""

# Not generated: nbdev keeps the version here. The public names are in __init__.pyi.

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _unpickle(stored: object) -> object:
    """The one name of ours that a pickle holds, so that every module is free to move."""
    from .storage.state import restore_model

    return restore_model(stored)
