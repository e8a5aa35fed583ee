"""The names that settings give to modules and classes, such as "stack.Stack"."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.assignment import module_name


class Subject(NamedTuple):
    file: str
    module: str
    cls: str  # empty where the whole module is meant

    @property
    def label(self) -> str:
        return self.cls or self.module


def find_subject(name: str, files: Iterable[str]) -> Subject | None:
    modules = {module_name(file): file for file in files if file.endswith(".py")}
    if name in modules:
        return Subject(modules[name], name, "")
    module, _, cls = name.rpartition(".")
    is_class = module in modules and cls.isidentifier() and cls != "py"
    return Subject(modules[module], module, cls) if is_class else None
