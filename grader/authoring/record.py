"""`grader record`: make the expected output of cases from the reference solution."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import Gates
from grader.authoring.remarks import failures_of
from grader.authoring.verifier import Verifier
from grader.authoring.verify import read_solution
from grader.errors import GraderError, InputError
from grader.judge.criteria.io import IoCriterion
from grader.results import SolutionCheck
from grader.text.decoding import decode
from grader.text.files import Files, write_whole


class Recorded(NamedTuple):
    written: list[str]
    differing: list[str]  # files that were kept, though the solution gives something else
    remarks: list[str]


def record(verifier: Verifier, *, again: bool) -> Recorded:
    """Writes the files that are missing or empty. With `again`, it replaces the others too."""
    folder = verifier.assignment.folder
    files, remarks = _run_solution(verifier)
    done = Recorded([], [], remarks)
    for name, data in files.items():
        before = (folder / name).read_bytes() if (folder / name).exists() else None
        if before is not None and _as_text(before) == _as_text(data):
            continue
        if before and not again:
            done.differing.append(name)
        else:
            write_whole(folder / name, data)
            done.written.append(name)
    return done


def _as_text(data: bytes) -> str:
    return decode(data).text.rstrip()


def _run_solution(verifier: Verifier) -> tuple[Files, list[str]]:
    settings = verifier.assignment.settings
    criteria = [one for one in settings.criteria if isinstance(one, IoCriterion)]
    if not criteria:
        raise InputError('There is nothing to record: no criterion has kind = "io".')
    solution = read_solution(verifier.assignment)
    thorough = verifier._replace(solution=SolutionCheck()).with_settings(
        criteria=tuple(replace(one, all_or_nothing=False, required=False) for one in criteria),
        gates=Gates(scope="criterion", scripts=settings.all_files),
    )
    (result,) = thorough.judge([solution])
    tests = [test for one in result.criteria for test in one.tests]
    if not all(one.tests for one in result.criteria) or any(t.status != "passed" for t in tests):
        causes = "\n".join(failures_of(result))
        raise GraderError(f"Nothing was recorded, since the solution fails:\n{causes}")
    files: Files = {}
    for name, data in (pair for one in result.criteria for pair in one.recorded.items()):
        if files.setdefault(name, data) != data:
            raise InputError(f"Two criteria need another {name} each. Give each its own cases.")
    return files, [remark for one in result.criteria for remark in one.for_marker]
