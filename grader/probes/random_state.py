"""Hand the shared random generators from one process that runs student code to another."""

import contextlib
import importlib
import sys
from pickle import dumps, loads
from random import getstate, setstate  # bound now, so that a suite's patches do not reach them


def save() -> bytes:
    """The judge passes these bytes on, and never reads them."""
    numpy_random = sys.modules.get("numpy.random")
    if numpy_random is None:
        return dumps((getstate(), None))
    name, keys, *rest = numpy_random.mtrand._rand.get_state()
    return dumps((getstate(), (name, keys.tolist(), *rest)))


def restore(saved: bytes) -> None:
    state, numpy_state = loads(saved)
    setstate(state)
    if numpy_state:
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy.random").mtrand._rand.set_state(numpy_state)
