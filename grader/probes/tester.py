"""Run a student's tester against one version of the class that it tests."""

import importlib
import io
import runpy
import sys
import time
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_loader
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.probes.facade import Facade, is_public
from grader.probes.streams import Output

PAUSES = 1000  # how often a tester may wait for the Enter key


def import_without_files(sources: Iterable[tuple[str, bytes]]) -> None:
    """Import these texts in place of the empty files at their paths."""
    texts = dict(sources)

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return compile(texts[self.path], self.path, "exec", dont_inherit=True)

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
            spec = super().find_spec(fullname, path, target)
            if spec is None or spec.origin not in texts:
                return None
            spec.loader = Loader(fullname, spec.origin)
            return spec

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)


class TesterProbe:
    """Also the importer of the class's module, whose text is in no file for a tester to read."""

    def __init__(self, module: str, name: str, source: bytes, path: str) -> None:
        self._module, self._name, self._source, self._path = module, name, source, path
        self._ended_at_private_name = False
        sys.meta_path.insert(0, self)
        importlib.import_module(module)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(name, self) if name == self._module else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if not self._source:  # a reload
            return
        code, self._source = compile(self._source, self._path, "exec", dont_inherit=True), b""
        module.__file__ = self._path
        inside = dict(vars(module))
        exec(code, inside)
        self._facade = Facade(inside[self._name])
        for name, value in inside.items():
            if isinstance(value, FunctionType) and value.__globals__ is inside:
                value = self._facade.forward(f"{self._module}.{name}", value)
            if is_public(name):
                setattr(module, name, value)
        setattr(module, self._name, self._facade.front)

    def run(self, tester: str, bug: str = "") -> bool:
        """Whether the tester's exit status says that all is well.

        `bug` defines methods that the tester gets in place of the class's own.
        """
        methods: dict[str, Any] = {}
        exec(compile(bug, "<planted bug>", "exec", dont_inherit=True), {}, methods)
        for name, method in methods.items():
            setattr(self._facade.front, name, self._facade.forward(name, method))
        vars(sys).update(stdout=self._own_words(sys.stdout), stderr=self._own_words(sys.stderr))
        sys.stdin = io.StringIO("\n" * PAUSES)
        vars(time).update(sleep=lambda seconds: None)
        try:
            runpy.run_module(tester, run_name="__main__", alter_sys=True)
        except SystemExit as stop:
            return stop.code in (None, 0)
        except AttributeError as error:
            self._ended_at_private_name = error is self._facade.refusal
            raise
        return True

    def findings(self) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
        facade = self._facade
        return tuple(facade.called), tuple(facade.answers), self._ended_at_private_name

    def _own_words(self, stream: Any) -> Output:
        """What the class prints is not the tester speaking."""
        facade = self._facade

        def forward(name: str, text: str) -> None:
            if not facade.depth:
                stream.write(text)

        return Output(stream.name, forward)
