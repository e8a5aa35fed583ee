"""What each decision was made on, since the sheet does not say."""

import functools
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.review.anchors import Anchor, anchor_at
from grader.review.decisions import ON_THE_WORK, Decision, digest_of


class History(Struct):
    """`reviewed`, `overridden` and `anchors` are by a digest of the decision."""

    work: dict[str, str] = {}  # everyone ever reported on, with a fingerprint of their last work
    reviewed: dict[str, str] = {}  # the work that it was made on
    automatic: dict[str, str] = {}  # by student, their last automatic score; "" for none
    overridden: dict[str, str] = {}  # the automatic score that an override replaced
    anchors: dict[str, Anchor] = {}  # the code that it is about

    def advanced(
        self,
        decisions: Iterable[Decision],
        work: Mapping[str, str],
        automatic: Mapping[str, str] = {},
        sources_of: Callable[[str], Mapping[str, str]] = lambda student: {},
    ) -> "History":
        """A new decision was typed from the last reports, so it is about the work in those."""
        shown, scores = {**work, **self.work}, {**automatic, **self.automatic}
        made_on, overridden, anchors = {}, {}, {}
        for one in decisions:
            made_on[key := _key(one)] = seen = shown[one.student]
            if one.action == "override" and one.student in scores:
                overridden[key] = scores[one.student]
            if one.place and one.place.line and _anchor_key(one) not in self.anchors:
                seen = self.reviewed.get(key, seen)
                sources = sources_of(one.student) if seen == work.get(one.student) else {}
                anchors[_anchor_key(one)] = anchor_at(one.place, sources, seen)
        return History(
            {**self.work, **work},
            made_on | self.reviewed,
            {**self.automatic, **automatic},
            overridden | self.overridden,
            anchors | self.anchors,
        )

    def joined(self, other: "History") -> "History":
        """With what another copy of the folder knows of the decisions that were made there."""
        return replace(
            self,
            reviewed=other.reviewed | self.reviewed,
            overridden=other.overridden | self.overridden,
            anchors=other.anchors | self.anchors,
        )

    def has_work_changed(self, decision: Decision) -> bool:
        made_on = self.reviewed.get(_key(decision))
        return made_on is not None and made_on != self.work[decision.student]

    def is_outdated(self, decision: Decision) -> bool:
        return decision.action in ON_THE_WORK and self.has_work_changed(decision)

    def score_change(self, decision: Decision) -> tuple[str, str] | None:
        """The automatic score that an override replaced and today's, if they differ."""
        then = self.overridden.get(_key(decision)) if decision.action == "override" else None
        now = self.automatic.get(decision.student)
        return None if then is None or now is None or then == now else (then, now)

    def lost_anchor(self, decision: Decision) -> Anchor | None:
        """The code that it was about, if the work has changed since."""
        anchor = self.anchors.get(_anchor_key(decision)) if decision.place else None
        return anchor if anchor and anchor.work != self.work[decision.student] else None


@functools.lru_cache(maxsize=2**15)  # the marking app asks about every row at every key
def _key(decision: Decision) -> str:
    """Editing a rubric item is no new look at anyone's work."""
    return digest_of(decision.as_written)


def _anchor_key(decision: Decision) -> str:
    """Confirming a row leaves its line number that of the earlier work."""
    return _key(replace(decision, checked=""))
