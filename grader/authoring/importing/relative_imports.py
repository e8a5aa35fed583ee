"""Let suites reach the student's modules by relative imports, as in `from .stack import Stack`.

Such tests lay in one package with the work. Here they get a package of their own, in which those
names stand for the student's modules.
"""

from pathlib import PurePosixPath

from grader.assignment import module_name
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.authoring.importing.uses import Uses

PACKAGE = "suites"
_START = '''"""Written by `grader import`: relative imports lead to the student's modules."""

import sys

'''


def redirect_relative_imports(draft: Draft) -> None:
    theirs = [name for name in (*draft.files, *draft.provided) if name.endswith(".py")]
    tests = [
        name for name in draft.written if name.endswith(".py") and not name.startswith("provided/")
    ]
    source = Source("", draft.written | dict.fromkeys(theirs, b""))
    reached = {
        use.path
        for test in tests
        for wanted in source.facts(test).imports
        if wanted.level
        for use in Uses(source).find(wanted, test, False)
        if use.path in theirs and not use.path.endswith("__init__.py")
    }
    if not reached:
        return
    for name in [*tests, *(one for one in draft.written if _is_data(one, draft))]:
        draft.written[f"{PACKAGE}/{name}"] = (
            draft.written.pop(name) if name in tests else draft.written[name]
        )
    for folder in {one for name in (*tests, *reached) for one in PurePosixPath(name).parents}:
        draft.written.setdefault((PACKAGE / folder / "__init__.py").as_posix(), b"")
    lines = [
        f'import {module}\n\nsys.modules[f"{{__name__}}.{module}"] = {module}\n'
        for module in sorted(map(module_name, reached))
    ]
    draft.written[f"{PACKAGE}/__init__.py"] = (_START + "".join(lines)).encode()
    draft.answers = [f"{PACKAGE}/{name}" for name in draft.answers]
    for criterion in draft.criteria:
        for key in criterion.keys() & {"suite", "hidden_suite", "only"}:
            value = criterion[key]
            names = [value] if isinstance(value, str) else value
            moved = [
                f"{PACKAGE}/{one}" if one.partition("::")[0] in tests else one for one in names
            ]
            criterion[key] = moved[0] if isinstance(value, str) else moved


def _is_data(name: str, draft: Draft) -> bool:
    return any(map(PurePosixPath(name).is_relative_to, draft.data))
