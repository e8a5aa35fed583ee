"""A GitHub Classroom repository. Each of its tests is a command, worth all its points or none."""

from grader.authoring.importing.draft import Draft, Format, LeftOut
from grader.authoring.importing.formats.classroom.commands import Check, Run, Script, checks_of
from grader.authoring.importing.formats.classroom.listing import (
    Test,
    is_stray,
    listing_files,
    tests_of,
)
from grader.authoring.importing.formats.classroom.rubric import add_criteria
from grader.authoring.importing.formats.classroom.scripts import with_scripts_as_suites
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.selecting import CannotImport, Selection
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import note_unused_tests, suites_in
from grader.text.files import Files
from grader.text.numbers import points


def recognise(source: Source) -> bool:
    """With a list that runs nothing, its test files are a folder of tests."""
    listings = listing_files(source)
    is_plain = all(is_stray(source, path) for path in listings) and suites_in(source)
    return not source.chosen and bool(listings) and not is_plain


def read(source: Source, solution: Files) -> Draft:
    tests, left_out = tests_of(source), []
    understood: list[tuple[Test, list[Check]]] = []
    for test in tests:
        try:
            understood.append((test, checks_of(test, source)))
        except CannotImport as reason:
            what = f'the test "{test.name}", worth {points(test.points)}'
            left_out.append(LeftOut(what, str(reason)))
    if not understood:
        return Draft(source.name, left_out=left_out)
    scripts = [
        c.path for _, checks in understood for c in checks if isinstance(c, Script) and c.path
    ]
    source, understood = with_scripts_as_suites(source, understood)
    checks = [check for _, checks in understood for check in checks]
    suites = [suite for check in checks if isinstance(check, Selection) for suite in check.suites]
    programs = [check.program for check in checks if isinstance(check, Run)]
    draft = draft_for(
        source,
        list(dict.fromkeys(suites)),
        solution,
        students=dict.fromkeys(programs),
        helpers=scripts,
    )
    draft.left_out[:0] = left_out
    add_criteria(draft, source, understood)
    note_unused_tests(draft, source, "no command that was brought over runs it")
    return draft


FORMAT = Format(
    name="a GitHub Classroom repository",
    looks_for=".github/classroom/autograding.json, or a workflow with Classroom's grading actions",
    recognise=recognise,
    read=read,
)
