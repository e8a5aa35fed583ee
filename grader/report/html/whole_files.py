"""All that a student handed in, line by line, for a person to read."""

from collections.abc import Mapping

from markupsafe import Markup

from grader.report.html.excerpts import Line
from grader.report.html.highlight import Source
from grader.text.notebook_names import is_cell, python_name, split_cell_name
from grader.text.wording import printable, shorten

MOST_COLOURED = 1500  # lines of one student's work, as colouring is what takes the time
MOST_LINES = 20_000
_LONGEST_COLOURED, _LONGEST_LINE = 240, 10_000


def whole_files(sources: Mapping[str, str]) -> dict[str, list[Line]]:
    """A notebook is shown as its cells, and not as the Python file that was made of them."""
    made = {python_name(split_cell_name(name)[0]) for name in sources if is_cell(name)}
    files, count = {}, 0
    for name in (name for name in sources if name not in made):
        source = Source(name, sources[name])
        lines = [
            Line(number, source.html(number))
            if count + number <= MOST_COLOURED and len(text) <= _LONGEST_COLOURED
            else Line(number, _plain(text))
            for number, text in enumerate(source.lines[:MOST_LINES], 1)
        ]
        if rest := len(source.lines) - len(lines):
            lines.append(Line(len(lines) + 1, _plain(f"[{rest:,} more lines are not shown]")))
        files[name], count = lines, count + len(lines)
    return files


def _plain(text: str) -> Markup:
    return Markup("<code>{}</code>").format(printable(shorten(text, _LONGEST_LINE)))
