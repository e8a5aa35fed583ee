"""Make `import` give a suite proxies for the student's and the provided modules."""

import builtins
import contextlib
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader.bridge.channel import Garbled
from grader.bridge.protocols import dunders
from grader.bridge.trusted import endings, proxies
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.bridge.trusted.links import LINKS, link_of

OWN_TO_MODULES = dunders("name spec loader package path file cached class warningregistry")
# pytest gives these a meaning in a test module.
STEERING_NAMES = ("pytest", "setup", "teardown", "setUp", "tearDown", "load_tests", "_")


class ProxyModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        __tracebackhide__ = True
        link = LINKS.get(id(self))
        if name in OWN_TO_MODULES or link is None or (name[:2] == "__" and not link.peer.running):
            return super().__getattribute__(name)
        if name == "__all__":
            return self.__spec__.loader.star_names(self, sys._getframe(1))  # type: ignore[union-attr]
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
    def __init__(self, bridge: Bridge, shadowable: Collection[str]) -> None:
        self._bridge = bridge
        self._shadowable = shadowable
        self._loaded: set[str] = set()

    def covers(self, name: str) -> bool:
        return name.partition(".")[0] in self._bridge.plan["modules"]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if self.covers(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ProxyModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        __tracebackhide__ = True
        name = module.__name__
        how = "reload" if id(module) in LINKS else "afresh" if name in self._loaded else "once"
        try:
            loaded = self._bridge.request("load", name, how)
            handle, _, is_package = checked(loaded, tuple[int, str | None, bool])
        except Garbled:
            raise self._bridge.stop(endings.problem("channel", INTERFERED)) from None
        except SystemExit as error:  # it would end pytest's collection, not fail it
            raised = self._bridge.activity.raised[id(error)][1]
            raise self._bridge.stop(
                endings.from_exception(error, raised, self._bridge.plan)
            ) from None
        except Exception:
            self._bridge.activity.observed = True
            raise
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
        return [
            name
            for name in offered
            if type(name) is str and name in wanted and not name.startswith(STEERING_NAMES)
        ]


def names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used(constant)


@contextlib.contextmanager
def student_imports(bridge: Bridge, shadowable: Collection[str]) -> Iterator[None]:
    """`shadowable` are the built-in names that the assignment asks students to define."""
    importer = StudentImporter(bridge, shadowable)
    # An assignment's queue.py hides the library's from the suite, for as long as it runs.
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if importer.covers(name)}
    sys.meta_path.insert(0, importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        for name in list(filter(importer.covers, sys.modules)):
            del sys.modules[name]
        sys.modules.update(hidden)
