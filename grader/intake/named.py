"""Which files a student's code names, and so may need although they would be left out."""

import functools

from grader.assignment import Assignment
from grader.source.facts import mentions, strings_in
from grader.submission import Submission


class NamedInCode:
    """Make it once the Python files are staged."""

    def __init__(self, submission: Submission, assignment: Assignment) -> None:
        self._submission, self._assignment = submission, assignment

    def __contains__(self, name: str) -> bool:
        # Parsing is costly, and needless for the many names that are nowhere in the text.
        code = (data for path, data in self._submission.files.items() if path.endswith(".py"))
        wanted = name.encode(errors="replace")
        return any(wanted in data for data in code) and mentions(self._strings, name)

    @functools.cached_property
    def exactly(self) -> set[str]:
        """The strings in the code."""
        from grader.source.student_code import read_sources

        trees = read_sources(self._submission, self._assignment).trees.values()
        return {text for tree in trees for text in strings_in(tree)}

    @functools.cached_property
    def _strings(self) -> str:
        return "\n".join(self.exactly)
