"""What the source says about which modules use which."""

import ast
from collections.abc import Iterator, Mapping
from posixpath import dirname

from grader.judge.case import Case
from grader.results import Frame
from grader.source.imports import Finder, constant_text, imports_in
from grader.source.subjects import Subject


class ModuleImports:
    def __init__(self, case: Case, named: Mapping[str, str]) -> None:
        """`named` has the module of each file that the rules mention."""
        self._sources, self._provided = case.sources, case.files.provided
        folders = dict.fromkeys(["", *map(dirname, case.assignment.settings.files)])
        self._finder = Finder({*case.submission.files, *self._provided}, list(folders))
        self._reach = {module: self._with_helpers(file, named) for file, module in named.items()}
        # A helper counts as the one module that imports it. Shared, it counts as none.
        self.owners: dict[str, str] = {}
        for module, files in self._reach.items():
            self.owners |= {file: "" if file in self.owners else module for file in files}

    def mentions(self, user: Subject, used: Subject) -> bool:
        """Whether it imports the other module and refers to it, if only in dead code."""
        for file in self._reach[user.module]:
            nodes = self._nodes(file)
            imports = [node for node, loaded in self._imports(file) if used.file in loaded]
            bound = {name for node in imports for name in _bound_by(node)}
            read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
            is_dynamic = any(isinstance(node, ast.Call) for node in imports)
            if is_dynamic or bound & read or ("*" in bound and (not used.cls or used.cls in read)):
                return True
        return False

    def import_of(self, user: Subject, banned: Subject) -> Frame | None:
        """The first place where it imports the other module, or gets its classes indirectly."""
        classes = {node.name for node in self._nodes(banned.file) if isinstance(node, ast.ClassDef)}
        for file in (file for file, owner in self.owners.items() if owner == user.module):
            imports = list(self._imports(file))
            direct = [node for node, loaded in imports if banned.file in loaded]
            local = [node for node, loaded in imports if loaded]
            found = [*direct, *_indirect_uses(self._nodes(file), local, classes, banned.module)]
            if found:
                return Frame(file, min(getattr(node, "lineno", 1) for node in found))
        return None

    def _with_helpers(self, start: str, named: Mapping[str, str]) -> list[str]:
        files = [start]
        for file in files:
            loaded = dict.fromkeys(one for _, several in self._imports(file) for one in several)
            files += [one for one in loaded if one not in named and one not in files]
        return files

    def _imports(self, file: str) -> Iterator[tuple[ast.AST, list[str]]]:
        for node in self._nodes(file):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Call):
                for wanted in imports_in([node]):
                    yield node, self._finder.loaded_by(wanted, file) or []

    def _nodes(self, file: str) -> list[ast.AST]:
        if file in self._provided:
            return list(ast.walk(ast.parse(self._provided[file])))
        return self._sources.nodes(file) if file in self._sources.trees else []


def _bound_by(node: ast.AST) -> list[str]:
    return [alias.asname or alias.name.partition(".")[0] for alias in getattr(node, "names", ())]


def _indirect_uses(
    nodes: list[ast.AST], imports: list[ast.AST], classes: set[str], module: str
) -> Iterator[ast.AST]:
    """Such as `from till import Drawer`, `till.Drawer` and `sys.modules["drawer"]`."""
    bound = {name for node in imports for name in _bound_by(node)}
    own = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
    for node in nodes:
        match node:
            case ast.ImportFrom(names=names) if node in imports:
                yield from (alias for alias in names if alias.name in classes)
            case ast.Attribute(attr=name) if name in classes and _root(node) in bound:
                yield node
            case ast.Name(name, ast.Load()) if "*" in bound and name in classes - own:
                yield node
            case ast.Subscript(ast.Attribute(attr="modules"), key) if constant_text(key) == module:
                yield node


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
