"""Find out which format a source has, and where in it the exercise lies."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from grader.assignment.paths import SETTINGS_FILE
from grader.authoring.importing.draft import Format
from grader.authoring.importing.formats import FORMATS
from grader.authoring.importing.source import WORKFLOWS, Source
from grader.authoring.importing.suites import is_named_as_test, is_test_folder, syntax_fault
from grader.errors import InputError
from grader.text.wording import natural_order, one_line

MOST_LISTED = 30


def choose(source: Source, path: Path) -> tuple[Format, Source]:
    if SETTINGS_FILE in source.files and not source.chosen:
        raise InputError(f"{path} has an {SETTINGS_FILE} already. Use it as it is.")
    found = dict(_exercises(source, ""))
    if len(found) == 1:
        return next(iter(found.values()))
    raise InputError(_several(found, path) if found else _unknown(source, path))


def _exercises(source: Source, place: str) -> Iterator[tuple[str, tuple[Format, Source]]]:
    if format := next((one for one in FORMATS if one.recognise(source)), None):
        yield place, (format, source)
    elif not source.chosen:
        for folder in source.folders:
            if folder != WORKFLOWS:
                yield from _exercises(source.under(folder), f"{place}/{folder}".lstrip("/"))


def _several(found: dict[str, tuple[Format, Source]], path: Path) -> str:
    places = sorted(found, key=natural_order)
    top = path if path.is_dir() else Path(path.stem)
    commands = [
        one_line(f"  grader import {shlex.quote(str(top / one))} -o {shlex.quote(f'new/{one}')}")
        for one in places[:MOST_LISTED]
    ]
    if rest := places[MOST_LISTED:]:
        commands.append(one_line(f"  and likewise {', '.join(rest)}"))
    if path.is_dir() and is_test_folder(path.resolve().name):
        parent = shlex.quote(str(path.resolve().parent))
        commands.append(one_line(f"If they are the tests of one assignment, import {parent}."))
    first = "Import" if path.is_dir() else "Unpack it, and import"
    heading = f"{path} holds {len(places)} exercises, and nothing was written. {first} each alone:"
    return "\n".join([heading, *commands])


def _unknown(source: Source, path: Path) -> str:
    sought = [f"  {one.name}: {one.looks_for}" for one in FORMATS]
    unread = [f"{name} was not read, because {why}." for name, why in source.unread.items()]
    tests = [name for name in source.python if is_named_as_test(name) or name == source.chosen]
    faults = {name: syntax_fault(source, name) for name in tests}
    unread += [f"{name} was passed over, because {why}." for name, why in faults.items() if why]
    heading = (
        f"{path} is nothing that can be imported, and nothing was written. It was searched for"
    )
    remedy = "To start from scratch, run `grader new`."
    return "\n".join([heading, *sought, *map(one_line, unread[:MOST_LISTED]), remedy])
