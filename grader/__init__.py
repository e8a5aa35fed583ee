"""An autograder for Python courses.

The sandbox imports this file, so it loads nothing else. All that it does is to let `_moved` answer
for a module or a name of an earlier release, once Python has failed to find it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

__version__ = "0.1.0"


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("grader.") or name == "grader._moved":
            return None
        spec = PathFinder.find_spec(name, path)
        # An upgrade can leave behind a folder that holds nothing but bytecode. It has no origin.
        if spec is None or spec.origin is None:
            try:
                from grader._moved import moved_module
            except (ImportError, OSError):  # a sandbox may not read it
                return None
            return moved_module(name)
        if type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        def missing(name: str) -> object:
            is_public = name == "__all__" or not name.startswith("_")
            # Python asks a package for its submodule before it imports that.
            if is_public and not PathFinder.find_spec(name, spec.submodule_search_locations or []):
                try:
                    from grader._moved import moved_name
                except (ImportError, OSError):
                    pass
                else:
                    return moved_name(spec.name, name)
            raise AttributeError(f"module {spec.name!r} has no attribute {name!r}")

        module = ModuleType(spec.name)
        vars(module)["__getattr__"] = missing
        return module


sys.meta_path.insert(0, _Finder)
