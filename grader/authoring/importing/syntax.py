"""Say which tests do not compile on this Python, and which Python the source asks for."""

import re
import sys

from grader.authoring.importing.samples import is_in_sample_folder
from grader.authoring.importing.source import WORKFLOWS, Source
from grader.authoring.importing.suites import faulty_line, is_named_as_test
from grader.text.wording import listed, one_line

_VERSION_FILE = ".python-version"
_IN_VERSION_FILE = re.compile(r"(?m)^(?:c?python-?)?(3)\.(\d{1,3})\b")
_IN_WORKFLOW = re.compile(r"(?m)^[\s-]*python-version:\s*\[?\s*[\"']?(3)\.(\d{1,3})\b")


def syntax_warning(source: Source) -> list[str]:
    """A headline and advice, or nothing. Such a file shows neither its tests nor its imports."""
    paths = [source.chosen] if source.chosen.endswith(".py") else []
    paths += [
        path
        for path in source.python
        if path.rpartition("/")[2] == "conftest.py" or (is_named_as_test(path) and not paths)
        if not is_in_sample_folder(path)
    ]
    faults = [f"{path} (line {line})" for path in paths if (line := faulty_line(source, path))]
    if not faults:
        return []
    advice = "Mend that, or run grader on a newer Python if the syntax needs one."
    if asked := [one for one in _declared(source) if one[0] > sys.version_info[:2]]:
        (major, minor), path = max(asked)
        advice = f"A newer Python may be needed: {path} asks for {major}.{minor}. Run grader on it."
    ours = f"{sys.version_info.major}.{sys.version_info.minor}"
    places = listed(faults, 4)
    return [one_line(f"The tests do not compile on Python {ours}: {places}."), one_line(advice)]


def _declared(source: Source) -> list[tuple[tuple[int, int], str]]:
    patterns = {path: _IN_WORKFLOW for path in source.files if path.startswith(f"{WORKFLOWS}/")}
    patterns |= {_VERSION_FILE: _IN_VERSION_FILE} if _VERSION_FILE in source.files else {}
    return [
        ((int(major), int(minor)), path)
        for path, pattern in patterns.items()
        for major, minor in pattern.findall(source.text(path))
    ]
