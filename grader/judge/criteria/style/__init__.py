"""A criterion that pycodestyle decides."""

from typing import Annotated

from msgspec import Meta

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion
from grader.errors import InputError
from grader.judge.criteria.kind import Check, Kind, Needs, all_the_code
from grader.text.wording import suggestion


class StyleCriterion(BaseCriterion, kw_only=True, frozen=True, tag="style"):
    ignore: tuple[str, ...] = ()  # on top of what pycodestyle ignores by default
    select: tuple[str, ...] = ()  # if given, only these
    max_line_length: Annotated[int, Meta(gt=0)] = 79


def _check_style_codes(codes: tuple[str, ...], key: str) -> None:
    if not codes:
        return
    from grader.judge.criteria.style.check import known_codes

    for code in codes:
        if not code or not any(known.startswith(code) for known in known_codes()):
            guess = code.strip().upper()
            remedy = (
                suggestion(repr(guess))
                if guess in known_codes()
                else 'Give one code or prefix an item, such as ["E501", "W2"].'
            )
            raise InputError(f"{key}: pycodestyle has no code {code!r}. {remedy}")


def validate(criterion: StyleCriterion, assignment: Assignment) -> None:
    _check_style_codes(criterion.ignore, "`ignore`")
    _check_style_codes(criterion.select, "`select`")


def _load_check() -> Check[StyleCriterion]:
    from grader.judge.criteria.style.check import check_style

    return lambda criterion, case: check_style(criterion, case.sources.required_part())


def _warm_up(criterion: StyleCriterion) -> None:
    from grader.judge.criteria.style.check import check_sample

    check_sample(criterion)


KIND = Kind(
    settings=StyleCriterion,
    validate=validate,
    load_check=_load_check,
    warm_up=_warm_up,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    needs=lambda criterion, files: Needs(
        all_the_code(criterion, files).files, gates=["files"], any_will_do=True
    ),
    catches_mutants=False,
)
