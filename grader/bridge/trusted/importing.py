"""Make `import` give a suite proxies for the student's and the provided modules."""

import builtins
import contextlib
import importlib
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader.bridge.channel import Garbled
from grader.bridge.protocols import dunders
from grader.bridge.trusted import endings, proxies
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.bridge.trusted.links import LINKS, link_of
from grader.probes.screenless import library_turtle

OWN_TO_MODULES = dunders("name spec loader package path file cached class warningregistry")
# pytest gives these a meaning in a test module.
PYTEST_PREFIXES = ("pytest", "setup", "teardown", "setUp", "tearDown", "load_tests", "_")
# The two sides' copies of these give the same answers, so a suite can use its own.
STATELESS_LIBRARIES = frozenset({"csv", "json", "math", "re", "statistics", "string"})

Loaded = tuple[int, str | None, bool]


class ProxyModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        __tracebackhide__ = True
        link = LINKS.get(id(self))
        if name in OWN_TO_MODULES or link is None or (name[:2] == "__" and not link.peer.running):
            return super().__getattribute__(name)
        if name == "__all__":
            return importers[-1].star_names(self, sys._getframe(1))
        return proxies.get_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        is_submodule = type(value) is ProxyModule and value.__name__ == f"{self.__name__}.{name}"
        if name in OWN_TO_MODULES:
            super().__setattr__(name, value)
        elif not is_submodule:  # the sandbox has bound that one itself
            proxies.set_attribute(self, name, value)

    def __delattr__(self, name: str) -> None:
        proxies.delete_attribute(self, name)

    def __dir__(self) -> list[str]:
        return proxies.attribute_names(self)


class StudentImporter:
    def __init__(self, bridge: Bridge, shadowable: Collection[str], may_exit: bool = False) -> None:
        self._bridge = bridge
        self._shadowable, self._may_exit = shadowable, may_exit
        self._loaded: set[str] = set()

    def covers(self, name: str) -> bool:
        return name.partition(".")[0] in self._bridge.plan["modules"]

    def _is_in_sandbox(self, name: str) -> bool:
        """The turtle that a suite asks about is the one that the student's code has moved."""
        return self.covers(name) or (name == "turtle" and library_turtle() is not None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if self._is_in_sandbox(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ProxyModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        __tracebackhide__ = True
        name = module.__name__
        how = "reload" if id(module) in LINKS else "afresh" if name in self._loaded else "once"
        handle, is_package = load(self._bridge, name, how, may_exit=self._may_exit)
        self._loaded.add(name)
        # A path that the sandbox reported could send the suite to any of our files.
        place = f"{self._bridge.plan['code']}/{name.replace('.', '/')}"
        module.__file__ = f"{place}/__init__.py" if is_package else f"{place}.py"
        if is_package:
            module.__path__ = []
        if how != "reload":
            self._bridge.wire.adopt(module, handle)

    def star_names(self, module: ModuleType, importer: FrameType) -> list[str]:
        """`import *` brings only names that the suite uses and does not have already."""
        offered = link_of(module).peer.request("exported", module)
        wanted = set(names_used(importer.f_code)) - importer.f_globals.keys()
        wanted -= vars(builtins).keys() - set(self._shadowable)
        names = [
            name
            for name in offered
            if type(name) is str and name in wanted and not name.startswith(PYTEST_PREFIXES)
        ]
        # Through a proxy, each row that the suite reads for itself would cross the bridge twice.
        libraries = [name for name in names if self._is_stateless_library(module, name)]
        importer.f_globals.update((name, importlib.import_module(name)) for name in libraries)
        return [name for name in names if name not in libraries]

    def _is_stateless_library(self, module: ModuleType, name: str) -> bool:
        """The sandbox may lie, and the suite then has the real library."""
        if name not in STATELESS_LIBRARIES or self.covers(name):
            return False
        if any(Path(self._bridge.plan["code"]).rglob(f"{name}.py")):
            return False
        value = self._bridge.request("get", module, name)
        return (
            type(value).__name__ == "module"
            and self._bridge.request("get", value, "__name__") == name
        )


importers: list[StudentImporter] = []


def load(bridge: Bridge, name: str, how: str, *, may_exit: bool = False) -> tuple[int, bool]:
    """Return the module's handle, and whether it is a package."""
    __tracebackhide__ = True
    bridge.activity.loaded = True
    bridge.activity.observed |= may_exit  # then even an import that goes well tells something
    try:
        handle, _, is_package = checked(bridge.request("load", name, how), Loaded)
    except Garbled:
        raise bridge.stop(endings.problem("channel", INTERFERED)) from None
    except SystemExit as error:  # it would end pytest's collection, not fail it
        if may_exit:
            raise
        raised = bridge.activity.raised[id(error)][1]
        raise bridge.stop(endings.from_exception(error, raised, bridge.plan)) from None
    except Exception:
        bridge.activity.observed = True
        raise
    return handle, is_package


def names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used(constant)


@contextlib.contextmanager
def student_imports(
    bridge: Bridge, shadowable: Collection[str], may_exit: bool = False, *, cleans_up: bool = True
) -> Iterator[None]:
    """`shadowable` are the built-in names that the assignment asks students to define.

    With `may_exit`, the suite is prepared for an import that raises SystemExit. A fork that is
    about to end need not clean up, and would copy a page of memory for each module it looked at.
    """
    importer = StudentImporter(bridge, shadowable, may_exit)
    # An assignment's queue.py hides the library's from the suite, for as long as it runs.
    is_any_loaded = any(name in sys.modules for name in bridge.plan["modules"])
    loaded = list(filter(importer.covers, sys.modules)) if is_any_loaded else []
    hidden = {name: sys.modules.pop(name) for name in loaded}
    sys.meta_path.insert(0, importer)
    importers.append(importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importers.pop())
        if cleans_up:
            proxied = [name for name, module in sys.modules.items() if type(module) is ProxyModule]
            for name in {*proxied, *filter(importer.covers, sys.modules)}:
                del sys.modules[name]
        sys.modules.update(hidden)
