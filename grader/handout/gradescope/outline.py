"""What the instructor must enter on Gradescope, for its points to match the assignment's."""

from collections.abc import Iterator

from msgspec import UNSET

from grader.assignment import Settings
from grader.judge.criteria import marked_by_hand
from grader.results import total
from grader.text.numbers import points


def outline(settings: Settings) -> Iterator[str]:
    manual = marked_by_hand(settings)
    automatic = (one for one in settings.criteria if one not in manual and not one.extra_credit)
    yield f"On Gradescope, set Autograder Points to {points(total(c.points for c in automatic))}."
    if settings.extra_credit is not UNSET:
        yield (
            "That leaves out the extra credit, so a score can be above it. Upload the solution "
            "once, to see that Gradescope keeps such a score."
        )
    for one in manual:
        if not one.extra_credit:
            yield f"Add a manual question for {one.label}, worth {points(one.points)}."
            continue
        yield (
            f"Add a manual question for {one.label}, worth 0. In its rubric settings, choose "
            f"positive scoring and turn off the ceiling, to give up to {points(one.points)} extra."
        )
        if settings.extra_credit_cap is not None:
            yield "`extra_credit_cap` cannot limit marks that are given on Gradescope."
