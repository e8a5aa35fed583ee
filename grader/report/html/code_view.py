"""A student's files for the staff page: every line with its anchor and the review's comments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.report.html.templating import anchor
from grader.report.html.whole_files import whole_files
from grader.results import Adjustment

Listing = dict[str, list[str]]  # the HTML of each line, by file


class CodeFile(NamedTuple):
    name: str
    anchor: str
    lines: list[Markup]
    comments: dict[int, list[Adjustment]]  # by line; under 0, those with no line to sit on


def listing_of(sources: Mapping[str, str]) -> Listing:
    return {name: [str(one.html) for one in lines] for name, lines in whole_files(sources).items()}


def code_files(listing: Listing, changes: Sequence[Adjustment]) -> list[CodeFile]:
    comments: dict[str, dict[int, list[Adjustment]]] = {name: defaultdict(list) for name in listing}
    for change in changes:
        if (place := change.place) and place.file in listing:
            is_shown = 1 <= place.line <= len(listing[place.file])
            comments[place.file][place.line if is_shown else 0].append(change)
    return [
        CodeFile(name, f"code-{anchor(name)}", list(map(Markup, lines)), dict(comments[name]))
        for name, lines in listing.items()
    ]
