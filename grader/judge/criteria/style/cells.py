"""Leave out the findings that come only of reading a notebook's cells as one file."""

import ast
import re
from bisect import bisect_right

from grader.probes import ipython
from grader.results import Finding
from grader.source.student_code import Sources
from grader.submission import Submission

# Each has the codes of pycodestyle and flake8, then ruff's own, then pylint's.
OF_A_WHOLE_FILE = "E402 W292 W391 D100 I001 INP001 C0114 C0304 C0305 C0411 C0412 C0413".split()
OF_BLANK_LINES = "E301 E302 E303 E305".split()
OF_A_SHOWN_VALUE = "E703 B015 B018 W0104 W0105 W0106 W0301".split()
OF_A_COLAB_FORM = "E261 E262 E265".split()  # it writes #@title and #@param itself
OF_AWAITING = "F704 PLE1142 E1142".split()
OF_A_NAME = "F405 F821 F841 B007 ARG001 E0602 W0612 W0613".split()
OF_AN_UNUSED_IMPORT = "F401 W0611".split()
OF_A_MISSING_MODULE = "E0401 E0611".split()


def without_artefacts(
    findings: list[Finding], submission: Submission, sources: Sources
) -> list[Finding]:
    files = {
        file: _Artefacts(file, submission, sources)
        for file in submission.conversions.keys() & sources.trees.keys()
    }
    return [one for one in findings if one.file not in files or one not in files[one.file]]


class _Artefacts:
    def __init__(self, file: str, submission: Submission, sources: Sources) -> None:
        conversion = submission.conversions[file]
        self._lines = sources.texts[file].split("\n")
        self._not_theirs = set(conversion.not_theirs)
        # What was left out may use a name or define it.
        self._unseen = set(re.findall(r"\w+", "\n".join(conversion.left_out)))
        # flake8 does not look inside an `await` that has no function around it.
        awaited = (one for one in sources.nodes(file) if isinstance(one, ast.Await))
        self._awaited = {n.id for one in awaited for n in ast.walk(one) if isinstance(n, ast.Name)}
        self._imports = {
            line: node
            for node in sources.nodes(file)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for line in _lines_of(node)
        }
        starts = submission.cells[file]
        cells: dict[int, list[ast.stmt]] = {}
        for statement in sources.trees[file].body:
            cells.setdefault(bisect_right(starts, statement.lineno), []).append(statement)
        self._openings = {
            line
            for cell, body in cells.items()
            for line in range(starts[max(cell - 1, 0)], body[0].lineno + 1)
        }
        last = (body[-1] for body in cells.values())
        self._shown = {n for one in last if isinstance(one, ast.Expr) for n in _lines_of(one)}

    def __contains__(self, finding: Finding) -> bool:
        code, line = finding.code, finding.line
        if line in self._not_theirs or code in (*OF_A_WHOLE_FILE, *OF_AWAITING):
            return True
        if code in OF_BLANK_LINES:
            return line in self._openings or line - 1 in self._not_theirs
        if code in OF_A_SHOWN_VALUE:
            return line in self._shown
        if code in OF_A_COLAB_FORM:
            return self._lines[line - 1][finding.column - 1 :].lstrip().startswith("#@")
        if code in OF_A_NAME:
            return any(n in self._unseen or n in ipython.BUILT_IN for n in self._names_at(finding))
        if not (node := self._imports.get(line)):
            return False
        if code in OF_AN_UNUSED_IMPORT:
            bound = (one.asname or one.name.partition(".")[0] for one in node.names)
            return any(name in self._unseen or name in self._awaited for name in bound)
        modules = (
            [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
        )
        return code in OF_A_MISSING_MODULE and any(
            ipython.is_stood_in_for(m or "") for m in modules
        )

    def _names_at(self, finding: Finding) -> list[str]:
        """Some tools count a column in characters, and some in bytes."""
        text, start = "".join(self._lines[finding.line - 1 : finding.line]), finding.column - 1
        rests = text[start:], text.encode()[start:].decode(errors="ignore")
        return [found[0] for rest in rests if (found := re.match(r"\w+", rest))]


def _lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
