"""What settings with extra credit must satisfy."""

from grader.assignment import Settings
from grader.errors import InputError


def check_extra_credit(settings: Settings) -> None:
    extra = [criterion for criterion in settings.criteria if criterion.extra_credit]
    for criterion in extra:
        if criterion.required:
            raise InputError(
                f"criterion {criterion.id!r}: it is extra credit, so failing it must cost nothing, "
                "yet `required` would forfeit the later criteria. Take one of the two out."
            )
    deadline = settings.deadline
    takes_a_share = deadline and (deadline.percent or deadline.percent_per_day)
    is_of_nothing = deadline and deadline.percent_of == "maximum" and not settings.max_score
    if extra and takes_a_share and is_of_nothing:
        raise InputError(
            "all the points are extra credit, so the maximum is 0, and a late penalty that is a "
            'share of it would take nothing. Set percent_of = "score" under [deadline].'
        )
