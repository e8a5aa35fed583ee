"""Model-written results of each kind, for the tests of the reports."""

from grader.results import (
    Adjustment,
    CriterionResult,
    Depth,
    Finding,
    Frame,
    GateResult,
    Identity,
    Picture,
    Problem,
    RecursionEvidence,
    Run,
    SubmissionResult,
    TestResult,
    total,
)

FILE = "game/checker.py"
SOURCE = '''\
"""Checks a board.

Says if every edge matches.
"""
from game.board import Direction
class Checker:
    def check(self,tile):
        self.board.set_checked(tile)\x20\x20
        for direction in Direction:
            if not self.visit(tile, direction):
                return False
        return True

    def visit(self, tile, direction):
        other = self.board.get_adjacent(tile, direction)
        if other == None:  # nothing lies on this side, so there is nothing to compare
            return True
        return self.check(other)
'''
RUN = Run(
    grader="1.0",
    title="Dominoes: checking a board",
    max_score=100,
    criteria={"style": "Style", "forward": "Forward checker", "reverse": "Reverse checker"},
    confinement=["landlock", "seccomp", "rlimits"],
)
GATES = ["The files are there", "They compile and import", "Names and signatures comply"]
CYCLE = [Frame(FILE, 10, "check"), Frame(FILE, 18, "visit")]
EVIDENCE = RecursionEvidence(
    recursive=True,
    summary="check and visit call each other, and go deeper on larger boards.",
    cycle=CYCLE,
    depths=[Depth("4 tiles", 7), Depth("12 tiles", 23), Depth("40 tiles", 79)],
)
MARKUP = "<script>alert(1)</script><img src=//example.invalid/x>[bold red]&amp;"
HOSTILE = f"{MARKUP}\x1b[2J\x9b\x07\r\u202e\ud800 é漢"


def board(tiles=6):
    shapes = "".join(
        f'<rect x="{4 + 48 * n}" y="4" width="44" height="44" rx="6" fill="none" '
        f'stroke="currentColor"/><text x="{26 + 48 * n}" y="33" font-size="20" '
        f'text-anchor="middle" fill="currentColor">{n % 7}</text>'
        for n in range(tiles)
    )
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {4 + 48 * tiles} 52">{shapes}</svg>',
        " ".join(f"[{n % 7}]" for n in range(tiles)),
        "The edge between the second and third tiles does not match.",
    )


def criterion(name, status="passed", **details):
    full = 40 if name == "reverse" else 30
    details.setdefault("score", full if status == "passed" else 0)
    return CriterionResult(
        id=name, title=RUN.criteria[name], status=status, max_score=full, **details
    )


def case(name, status="passed", **details):
    return TestResult(id=f"suite.py::{name}", name=name, status=status, **details)


def submission(*changed, id="s1042", **details):
    parts = {name: criterion(name) for name in RUN.criteria} | {part.id: part for part in changed}
    details.setdefault("gates", [GateResult(id=t, title=t, status="passed") for t in GATES])
    details.setdefault("sources", {FILE: SOURCE})
    return SubmissionResult(
        id=id,
        status="graded",
        score=total(part.score for part in parts.values()),
        max_score=100,
        criteria=list(parts.values()),
        **details,
    )


def failing(problem, **details):
    tests = [
        case("Small boards"),
        case("Boards with a fault", "failed", problem=problem),
        case("Large boards", "skipped"),
    ]
    return submission(criterion("reverse", "failed", tests=tests), **details)


def differing(expected, actual):
    return failing(
        Problem(cause="wrong_answer", message="The text differs.", expected=expected, actual=actual)
    )


def perfect():
    reverse = criterion("reverse", tests=[case("Small boards")], recursion=[EVIDENCE])
    return submission(reverse, id="perfect", notes=["Checker.py was read as checker.py."])


def wrong(tiles=6):
    problem = Problem(
        cause="wrong_answer",
        message="check returned True for a board that has a bad edge.",
        hint="Compare the numbers even where the neighbour is already checked.",
        call="Checker(board).check(tile)",
        check="assert answer is expected",
        expected="False",
        actual="True",
        pictures=[board(tiles)],
        output="visiting 0\nvisiting 1\n",
    )
    return failing(problem, id="wrong")


def runaway():
    problem = Problem(
        cause="endless_recursion",
        message="check and visit keep calling each other and never return.",
        hint="What stops your code from going back to a tile that it has seen?",
        cycle=CYCLE,
        repeats=1497,
    )
    return failing(problem, id="runaway")


def untidy():
    findings = [
        Finding(FILE, 6, 1, "E302", "expected 2 blank lines, found 0"),
        Finding(FILE, 7, 19, "E231", "missing whitespace after ','"),
        Finding(FILE, 8, 37, "W291", "trailing whitespace"),
        Finding(FILE, 16, 18, "E711", "comparison to None should be 'if cond is None:'"),
        Finding(FILE, 16, 80, "E501", "line too long (86 > 79 characters)"),
    ]
    return submission(criterion("style", "failed", findings=findings), id="untidy")


def gated():
    problem = Problem(
        cause="syntax", message="Python expected ':' here.", frames=[Frame(FILE, 9, column=35)]
    )
    gates = [
        GateResult(id="files", title=GATES[0], status="passed"),
        GateResult(id="compile", title=GATES[1], status="failed", problems=[problem]),
        GateResult(id="names", title=GATES[2], status="skipped"),
    ]
    skipped = [criterion(name, "skipped", reason="A gate failed.") for name in RUN.criteria]
    sources = {FILE: SOURCE.replace("in Direction:", "in Direction")}
    return submission(*skipped, id="gated", gates=gates, sources=sources)


def partial():
    line = "The quick brown fox jumps over the lazy dog. " * 4 + "That is the whole text"
    spacing = Problem(
        cause="wrong_answer", message="The text differs.", expected=line, actual=line + " "
    )
    crash = Problem(cause="exception", message="KeyError: 3", frames=CYCLE)
    tests = [
        case("Empty", score=7.5, max_score=7.5),
        case("Spacing", "failed", score=0, max_score=7.5, problem=spacing),
        case("One tile", "failed", score=0, max_score=7.5, problem=crash),
        case("Two tiles", "failed", score=0, max_score=7.5, problem=crash),
    ]
    forward = criterion("forward", "failed", score=7.5, tests=tests, shared_isolation=True)
    return submission(forward, id="partial")


def hostile():
    """Markup, control characters and very long words wherever a student could put them."""
    text = HOSTILE + "w" * 500
    frame = Frame(text + ".py", 1, text, column=3)
    problem = Problem(
        cause="exception",
        message=text,
        hint=text,
        call=text,
        check=text,
        frames=[frame] * 6,
        cycle=[frame],
        expected=text,
        actual=text + MARKUP,
        pictures=[Picture(f"<svg>{MARKUP}</svg>", text, text), board(60)],
        output=text,
    )
    evidence = RecursionEvidence(
        recursive=True, summary=text, cycle=[frame], depths=[Depth(text, 1)]
    )
    return submission(
        criterion("style", "failed", findings=[Finding(frame.file, 1, 2, "E999", text)]),
        criterion("forward", "skipped", reason=text),
        criterion(
            "reverse", "failed", tests=[case(text, "failed", problem=problem)], recursion=[evidence]
        ),
        id=text,
        identity=Identity(name=text + "!", section=text),
        adjustments=[Adjustment(kind="deduction", points=-1, reason=text, place=frame)],
        notes=[text],
        attention=[text],
        sources={frame.file: text * 200},
    )


def ungraded(status, id="s7", error=""):
    return SubmissionResult(id=id, status=status, score=None, max_score=100, error=error)


def whole_class():
    graded = [perfect(), wrong(), runaway(), untidy(), gated(), partial()]
    broken = [ungraded("grader_error", name, "The suite is missing.") for name in ("s8", "s9")]
    return [*graded, ungraded("missing"), *broken]
