"""Load our own code beside a student's `queue.py` or `fractions.py`, and leave them that name."""

import contextlib
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path


@contextlib.contextmanager
def standard_first() -> Iterator[None]:
    library, before = str(Path(contextlib.__file__).parent), set(sys.modules)
    sys.path.insert(0, library)
    try:
        yield
    finally:
        sys.path.remove(library)
        for name in (sys.modules.keys() - before) & sys.stdlib_module_names:
            found, loaded = PathFinder.find_spec(name), sys.modules[name].__spec__
            if found and found.origin and loaded and found.origin != loaded.origin:
                del sys.modules[name]
