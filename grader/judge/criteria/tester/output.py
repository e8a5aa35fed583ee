"""Decide whether a tester says more about one version of a class than about the correct one.

Lines are compared by their wording, with the values blanked out. So a tester that only repeats
what the class answered says the same of every version, and so does a line with a time in it.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

BLANK = "\0"
VERDICT = (
    r"(?:pass(?:ed|es)?|fail(?:ed|s|ures?)?|errors?|problems?|mismatch(?:es)?|bugs?|succeeded)"
)
UNIT = r"(?:tests?|checks?|cases?)"
COUNT = r"\d+(?:\s*(?:/|of|out of)\s*\d+)?"
# A value beside a verdict is the outcome of comparing, so it is part of the wording.
TALLY = (
    rf"\b{COUNT}\s+(?:{UNIT}\s+)?(?:{VERDICT}|ok|wrong|correct)\b"
    rf"|\b{VERDICT}(?:\s+(?:{UNIT}|found|count))?[\s:=?]+(?:{COUNT}|true|false)\b(?![.:]\d)"
)
VALUE = (
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|-?\b\w*\d\w*(?:[.:]\d\w*|(?<=e)[-+]\d+)*"
    r"|\b(?-i:True|False|None|true|false)\b|\[\]|\(\)|\{\}"
)
TOKEN = re.compile(rf"({TALLY})|{VALUE}", re.IGNORECASE)
BLANKS = re.compile(rf"""(?:[\[({{'"]*{BLANK}[\])}}'",:\s]*)+""")
COMPLAINT = re.compile(r"\b(?:fail|error|wrong|incorrect|mismatch|problem)", re.IGNORECASE)
NONE_COUNTED = re.compile(r"\b0\b")
PRAISE = re.compile(r"\b(?:ok|pass(?:ed)?|success)\b", re.IGNORECASE)
RESERVATION = re.compile(r"\d|\b(?:not?|but|expected|false)\b|n't", re.IGNORECASE)


class TesterOutput:
    """What a tester said in its runs against the correct class."""

    def __init__(self, answers: Collection[str]) -> None:
        self._runs: list[Sequence[str]] = []
        self._answers: set[str] = set()
        self._echo: re.Pattern[str] | None = None
        self._wordings: dict[str, str] = {}
        self._counts: list[Counter[str]] = []
        self.add_answers(answers)

    def add(self, lines: Sequence[str]) -> None:
        self._runs.append(lines)
        self._counts.append(self._count(lines))

    def add_answers(self, answers: Collection[str]) -> None:
        """Texts that the class returned are values too."""
        pieces = {line.strip() for text in answers for line in text.splitlines()} - {""}
        if not pieces <= self._answers:
            self._answers |= pieces
            either = "|".join(map(re.escape, sorted(self._answers, key=len, reverse=True)))
            self._echo = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
            self._wordings.clear()
            self._counts = [self._count(lines) for lines in self._runs]

    @property
    def varies(self) -> bool:
        return any(count != self._counts[0] for count in self._counts)

    @property
    def complains(self) -> bool:
        """Whether it seems to report a failure, which "0 failed" does not."""
        return any(
            COMPLAINT.search(wording) and not NONE_COUNTED.search(wording)
            for count in self._counts
            for wording in count
        )

    def is_exceeded_by(self, runs: Sequence[Sequence[str]]) -> bool:
        """Whether every one of these runs, on one version, says more."""
        added = [self._added(lines) for lines in runs]
        if set.intersection(*map(set, added)):
            return True
        # A complaint that holds something random never repeats, but it is one line more.
        steady = set.intersection(*map(set, self._counts))
        noise = max(sum(n for w, n in count.items() if w not in steady) for count in self._counts)
        return all(one.total() > 2 * noise for one in added) or (
            len({count.total() for count in self._counts}) == 1
            and all(added)
            and all(len(lines) > self._counts[0].total() for lines in runs)
        )

    def _added(self, lines: Sequence[str]) -> Counter[str]:
        usual: Counter[str] = Counter()
        for count in self._counts:
            usual |= count
        surplus = self._count(lines) - usual
        complains = any(map(COMPLAINT.search, usual))
        only_adds = bool(surplus) and self._is_kept_in(lines)

        def counts(wording: str) -> bool:
            if COMPLAINT.search(wording):
                return True
            if wording in usual:  # perhaps just another turn of a loop that prints results
                return only_adds and BLANK not in wording
            # A wrong test may start passing on a bug; do not count that.
            return not (complains and PRAISE.search(wording) and not RESERVATION.search(wording))

        return Counter({wording: n for wording, n in surplus.items() if counts(wording)})

    def _is_kept_in(self, lines: Sequence[str]) -> bool:
        steady, remaining = set.intersection(*map(set, self._runs)), iter(lines)
        return all(line in remaining for line in self._runs[0] if line in steady)

    def _count(self, lines: Sequence[str]) -> Counter[str]:
        counted: Counter[str] = Counter()
        for line, times in Counter(lines).items():
            if line not in self._wordings:
                self._wordings[line] = self._wording(line)
            counted[self._wordings[line]] += times
        return counted

    def _wording(self, line: str) -> str:
        line = self._echo.sub(BLANK, line) if self._echo else line
        line = TOKEN.sub(lambda found: found[1] or BLANK, line)
        return " ".join(BLANKS.sub(f" {BLANK} ", line).split())
