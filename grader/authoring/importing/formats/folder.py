"""A folder of pytest or unittest files. Each test is worth a point."""

from grader.authoring.importing.draft import Draft, Format
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_in_test_folder, suites_in
from grader.authoring.importing.weights import add_weighted_suites
from grader.text.files import Files


def recognise(source: Source) -> bool:
    if source.chosen:
        return source.chosen in suites_in(source)
    return any("/" not in path or is_in_test_folder(path) for path in suites_in(source))


def read(source: Source, solution: Files) -> Draft:
    suites = [source.chosen] if source.chosen else suites_in(source)
    draft = draft_for(source, suites, solution)
    add_weighted_suites(draft, source, suites)
    return draft


FORMAT = Format(
    name="a folder of tests",
    looks_for="pytest or unittest files, such as test_*.py, at its top or in tests/",
    recognise=recognise,
    read=read,
)
