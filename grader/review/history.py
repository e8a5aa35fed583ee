"""Remember which work each decision was made on, since the sheet itself is never rewritten."""

import hashlib
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from grader.review.decisions import ON_THE_WORK, Decision


class History(Struct):
    work: dict[str, str] = {}  # everyone ever reported on, with a fingerprint of their last work
    reviewed: dict[str, str] = {}  # by a digest of the decision, the work that it was made on

    def advanced(self, decisions: Iterable[Decision], work: Mapping[str, str]) -> "History":
        """A new decision was typed from the last reports, so it is about the work in those."""
        shown = {**work, **self.work}
        made_on = {_digest(one): shown[one.student] for one in decisions}
        return History({**self.work, **work}, made_on | self.reviewed)

    def is_outdated(self, decision: Decision) -> bool:
        made_on = self.reviewed[_digest(decision)]
        return decision.action in ON_THE_WORK and made_on != self.work[decision.student]


def digest_of_all(decisions: Iterable[Decision]) -> str:
    """The same however the sheet is sorted or saved, and whatever private notes it holds."""
    return hashlib.sha256("".join(sorted(map(_digest, decisions))).encode()).hexdigest()


def _digest(decision: Decision) -> str:
    return hashlib.sha256(msgspec.json.encode(decision)).hexdigest()[:24]
