"""Read what run_autograder does: the files that it takes from students, and which tests it runs."""

import contextlib
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.authoring.importing.selecting import (
    PYTEST,
    CannotImport,
    discovered,
    pytest_selection,
    unittest_selection,
)
from grader.authoring.importing.shell import Command, commands_in
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_suite, is_test_folder, suites_in
from grader.authoring.importing.uses import Uses
from grader.errors import InputError
from grader.source.imports import called_name, constant_text
from grader.text.wording import listed, natural_order

SCRIPT = "run_autograder"
SOURCE, SUBMISSION = "/autograder/source", "/autograder/submission"
OWN_SCORES = "{} may work out scores in a way of its own. Compare the points with Gradescope's."
_MODULE_IN_SOURCE = re.compile(rf"{SOURCE}/\w+\.py")
_COPYING = ("cp", "mv", "ln", "rsync")
_HARMLESS = frozenset(
    "[ [[ . cat cd chmod chown done echo exit fi for ls mkdir pip pip3 pwd rm set source test "
    "touch true".split()
)


@dataclass
class Plan:
    copied: list[str] = field(default_factory=list)  # the student's files, as the tests know them
    copies_all: bool = False
    # Modules that it makes as copies, each with its original.
    duplicates: dict[str, str] = field(default_factory=dict)
    suites: list[str] = field(default_factory=list)
    runners: list[str] = field(default_factory=list)  # the Python files that start the tests
    hidden: bool = False  # a test that does not say otherwise
    notes: list[str] = field(default_factory=list)


def plan_of(source: Source) -> Plan:
    plan, folder, unknown = Plan(), "/autograder", []
    is_python = bool(re.match(r"#!.*python", source.text(SCRIPT)))
    plan.runners = [SCRIPT] if is_python else []
    for command in () if is_python else _commands(source, SCRIPT, set()):
        tool, *words = command.tool
        if tool == "cd" and words:
            folder = posixpath.normpath(posixpath.join(folder, words[0]))
        elif tool in _COPYING:
            _note_copy(plan, [word for word in words if not word.startswith("-")], folder)
        elif tool == "find" and _copies_submission(words, folder):
            plan.copies_all = True
        elif tool in (*PYTEST, "unittest"):
            select = unittest_selection if tool == "unittest" else pytest_selection
            with contextlib.suppress(CannotImport):  # then every test file is taken
                plan.suites += select(list(map(_inside, words)), source).suites
            plan.suites = plan.suites or suites_in(source)
            plan.notes.append(OWN_SCORES.format(SCRIPT))
        elif runner := _file_run_by(command.python or command.words, source, ".py"):
            plan.runners.append(runner)
        elif tool not in _HARMLESS:
            unknown.append(f"`{_shown(command)}`")
    if not plan.runners and not plan.suites and "run_tests.py" in source.files:
        plan.runners = ["run_tests.py"]
    for runner in plan.runners:
        _read_runner(plan, source, runner)
    plan.suites = sorted(set(plan.suites), key=natural_order)
    if unknown:
        plan.notes.append(f"{SCRIPT} also uses {listed(dict.fromkeys(unknown))}, which is not run.")
    return plan


def _shown(command: Command) -> str:
    """With the script or the module, if it starts Python."""
    words = command.python or []
    return (
        " ".join([command.words[0], *words[: 1 + (words[:1] == ["-m"])]])
        if words
        else command.tool[0]
    )


def _commands(source: Source, path: str, seen: set[str]) -> Iterator[Command]:
    """With those of the scripts that it calls."""
    seen.add(path)
    with contextlib.suppress(ValueError):  # an open quote, as in a here-document
        for command in commands_in(source.text(path)):
            words = command.words[1:] if command.tool[0] in ("bash", "sh") else command.words
            if (called := _file_run_by(words, source, ".sh")) and called not in seen:
                yield from _commands(source, called, seen)
            else:
                yield command


def _file_run_by(words: list[str], source: Source, ending: str) -> str:
    is_such = words and words[0].endswith(ending)
    return Uses(source).program(_inside(words[0])).path if is_such else ""


def _inside(path: str) -> str:
    """Its path in the source."""
    for start in (SOURCE, "source"):
        if f"{path}/".startswith(f"{start}/"):
            return path.removeprefix(start).lstrip("/") or "."
    return path


def _copies_submission(words: list[str], folder: str) -> bool:
    """Whether `find` does, as in `find . -name '*.py' -exec cp {} ../source ';'`."""
    start = posixpath.normpath(posixpath.join(folder, *words[:1]))
    return f"{start}/".startswith(f"{SUBMISSION}/") and any(word in _COPYING for word in words)


def _note_copy(plan: Plan, words: list[str], folder: str) -> None:
    *origins, target = [posixpath.normpath(posixpath.join(folder, one)) for one in words or [""]]
    is_file = bool(posixpath.splitext(target)[1])
    if len(origins) == 1 and all(_MODULE_IN_SOURCE.fullmatch(one) for one in (*origins, target)):
        plan.duplicates[_inside(target)] = _inside(origins[0])
    for origin in (one for one in origins if f"{one}/".startswith(f"{SUBMISSION}/")):
        name = posixpath.basename(origin)
        place = target if is_file else posixpath.join(target, name)
        if (
            any(char in posixpath.basename(place) for char in "*?[$")
            or not posixpath.splitext(place)[1]
        ):
            plan.copies_all = True
            continue
        place = _inside(place) if place.startswith(f"{SOURCE}/") else posixpath.basename(place)
        plan.copied.append(place)
        if name != posixpath.basename(place):
            plan.notes.append(
                f"{SCRIPT} renames the student's {name}. Here it is asked for as {place}."
            )


def _read_runner(plan: Plan, source: Source, runner: str) -> None:
    found: list[str] = []
    facts = source.facts(runner)
    for call in source.calls(runner):
        given = {one.arg: one.value for one in call.keywords}
        if called_name(call) == "discover":
            given |= dict(zip(("start_dir", "pattern"), call.args, strict=False))
            start = _inside(constant_text(given.get("start_dir")))
            pattern = constant_text(given.get("pattern")) or "test*.py"
            with contextlib.suppress(CannotImport):
                found += (
                    discovered(source, posixpath.normpath(start).strip("."), pattern)
                    if start
                    else []
                )
        elif called_name(call) == "JSONTestRunner":
            plan.hidden = constant_text(given.get("visibility")) not in ("", "visible")
            if "post_processor" in given:
                plan.notes.append(
                    f"{runner} changes the results afterwards. That is not done here."
                )
    if "discover" not in facts.called:
        found = [runner, *(one.path for one in Uses(source).used_by(runner, True))]
    found = [path for path in found if path.endswith(".py") and is_suite(source, path, named=True)]
    starts_tests = not facts.modules.isdisjoint({"unittest", "pytest", "gradescope_utils"})
    if not found and starts_tests:
        found = suites_in(source)
        _refuse_several(found)
        if found and "discover" in facts.called:
            plan.notes.append(
                f"The `discover` in {runner} seems to find no test file, so every one is taken. "
                "Take out the criteria for any that Gradescope did not run."
            )
    plan.suites += found
    if starts_tests and "JSONTestRunner" not in facts.names:
        plan.notes.append(OWN_SCORES.format(runner))
    elif not starts_tests and not found and runner != SCRIPT:
        plan.notes.append(
            f"{SCRIPT} also runs {runner}, which is not run here. See whether it makes files for "
            "the tests, or changes their scores."
        )


def _refuse_several(suites: list[str]) -> None:
    """The script may go into each folder in turn, where one name means another file."""
    folders = sorted({path.partition("/")[0] for path in suites if "/" in path})
    if len(folders) > 1 and not any(map(is_test_folder, folders)):
        raise InputError(
            f"The autograder holds several exercises: {listed(folders)}. Nothing was written. "
            "Import each folder alone."
        )
