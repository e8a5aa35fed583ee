"""What a run of the solution leaves to be stored as a case's expected output."""

from grader.judge.criteria.io import IoCriterion
from grader.judge.criteria.io.cases import IoCase
from grader.judge.criteria.io.matching import as_patterns
from grader.judge.criteria.io.running import Ran
from grader.judge.criteria.io.screen import screens_of
from grader.judge.runner.outcomes import Outcome
from grader.results import Problem
from grader.source.student_code import Sources
from grader.text.decoding import decode

PATTERNS = ("pattern", "search")


def recorded(case: IoCase, ran: Ran, criterion: IoCriterion, sources: Sources) -> Outcome:
    """NAME.out always; the other parts only where the case has a file for them."""
    script = ran.script
    if ran.crash:
        return Outcome(status="failed", problem=ran.crash)
    if absent := [name for name, data in ran.written.items() if data is None]:
        message = f"It did not write the file {absent[0]}."
        return Outcome(status="failed", problem=Problem(cause="wrong_answer", message=message))

    def stored(text: str) -> bytes:
        return (as_patterns(text) if criterion.match in PATTERNS else text).encode()

    output = next(screens_of(script, criterion.prompts, sources)).compared
    parts = {"out": stored(output), "err": stored(script.errors), "status": b"%d\n" % script.status}
    paths = {"out": f"{case.path}.out"} | case.parts
    files = {paths[part]: data for part, data in parts.items() if part in paths}
    for name, data in ran.written.items():
        text = decode(data or b"").text
        is_pattern = criterion.match in PATTERNS and "\0" not in text
        files[case.written[name]] = stored(text) if is_pattern else data or b""
    unchecked = [
        f"{case.path}: the solution {did}. To check that too, add an empty {case.path}.{part}."
        for part, did, is_so in (
            ("err", "wrote to standard error", script.errors),
            ("status", f"ended with status {script.status}", script.status),
        )
        if is_so and part not in paths
    ]
    unchecked += [
        f"{case.path}: the solution wrote {name}. To check that too, add an empty "
        f"{case.path}.written/{name}."
        for name in ran.made
        if name not in case.written
    ]
    return Outcome(status="passed", recorded=files, attention=unchecked)
