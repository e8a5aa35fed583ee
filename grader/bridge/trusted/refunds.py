"""Give back the processor time that a sandbox spends on the bridge.

The sandbox says how much that was, and may lie. The two sides do the same kind of work, so it is
believed up to a multiple of what the judge spent itself.
"""

import math
from collections.abc import Callable

TIMES_THE_JUDGES = 4
SLACK_SECONDS = 0.02
SECONDS_A_MIRROR = 2e-6  # with threads running, a sandbox may compare them one by one
# The most for one test, so that a loop which keeps crossing the bridge ends too. What the student's
# code chooses to send is cheaper to fake than to do, so that cap is also all that a lie can buy.
MOST_FOR_THE_SUITES_WORK, MOST_FOR_THE_STUDENTS = 15.0, 5.0
# Lent while the sandbox has the turn, since it can claim nothing until it has finished.
ADVANCE_SECONDS, ADVANCE_A_MIRROR, LONG_ADVANCE_SECONDS = 0.1, 2e-5, 10.0


class Refunds:
    def __init__(self, refund: Callable[[float], None]) -> None:
        self._refund = refund
        self._bytes_sent = self._bytes_received = 1
        self.begin()

    def begin(self) -> None:
        """The sandbox has just been given a new limit."""
        self._most_for_suite = MOST_FOR_THE_SUITES_WORK
        self._claimed = self._earned = self._given = 0.0
        self._for_suite, self._for_student = SLACK_SECONDS, 0.0

    def lift_cap(self) -> None:
        """For a test whose calls are known to come to an end."""
        self._most_for_suite = math.inf

    @property
    def are_capped(self) -> bool:
        """Whether some of what the suite's own calls cost has been charged to the student."""
        return min(self._for_suite, self._claimed) > self._most_for_suite

    def sent(self, size: int, seconds: float, mirrors: int, *, by_suite: bool) -> None:
        """The judge took `seconds` to pack a message, which it is about to write."""
        believed = TIMES_THE_JUDGES * seconds
        self._bytes_sent += size
        # Packing includes comparing every mirror, whichever side chose to send it.
        share = by_suite * self._bytes_sent / (self._bytes_sent + self._bytes_received)
        self._for_suite += believed * share
        self._for_student += believed * (1 - share) + mirrors * SECONDS_A_MIRROR
        self._give(self._earned + believed + ADVANCE_SECONDS + mirrors * ADVANCE_A_MIRROR)

    def announced(self) -> None:
        """The sandbox says that it has begun a long message."""
        self._give(max(self._given, self._earned + LONG_ADVANCE_SECONDS))

    def received(self, size: int, seconds: float, claimed: float, *, has_turn: bool) -> None:
        """The judge took `seconds` over a message. Unless the sandbox goes on, the advance ends."""
        advance = 0 if has_turn else self._given - self._earned
        self._bytes_received += size
        self._claimed += claimed
        self._for_student += TIMES_THE_JUDGES * seconds
        most = min(self._for_suite, self._most_for_suite)
        most += min(self._for_student, MOST_FOR_THE_STUDENTS)
        # It claims the writing of this message only in its next. Our reading stands in for that.
        self._earned = min(self._claimed + seconds, most)
        self._give(self._earned + advance)

    def _give(self, total: float) -> None:
        self._refund(total - self._given)
        self._given = total
