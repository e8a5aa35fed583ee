"""A criterion that pycodestyle or another linter decides."""

import sys
from importlib.util import find_spec
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion, Positive
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.judge.criteria.kind import Check, Kind, Needs, all_the_code
from grader.text.wording import suggestion

Tool = Literal["pycodestyle", "flake8", "ruff", "pylint"]


class StyleCriterion(BaseCriterion, kw_only=True, frozen=True, tag="style"):
    tool: Tool = "pycodestyle"
    ignore: tuple[str, ...] = ()  # on top of what the tool ignores by default
    select: tuple[str, ...] = ()  # if given, only these
    max_line_length: Annotated[int, Meta(gt=0)] | None = None  # None: the tool's own
    config: str = ""  # the instructor's file of settings for the tool
    plugins: tuple[str, ...] = ()  # for flake8 or pylint, by the name that is imported
    deduct_per_kind: Positive | None = None  # None: any finding costs all the points
    deduct_at_most: Positive | None = None

    def __post_init__(self) -> None:
        if self.tool == "pycodestyle" and self.max_line_length is None:
            force_setattr(self, "max_line_length", 79)

    @property
    def packages(self) -> list[str]:
        return [] if self.tool == "pycodestyle" else [self.tool, *self.plugins]


def validate(criterion: StyleCriterion, assignment: Assignment) -> None:
    tool = criterion.tool
    if criterion.deduct_at_most and not criterion.deduct_per_kind:
        raise InputError("`deduct_at_most` limits `deduct_per_kind`. Set that too, or neither.")
    if criterion.plugins and tool not in ("flake8", "pylint"):
        raise InputError(f"{tool} takes no `plugins`. Take them out.")
    for name in criterion.packages:
        if not all(map(str.isidentifier, name.split("."))):
            raise InputError(f"`plugins`: give the name that is imported, not {name!r}.")
        if not find_spec(name.partition(".")[0]):
            remedy = (
                f"Run `{sys.executable} -m pip install {tool}`" if name == tool else "Install it"
            )
            raise InputError(f"{name} is not installed beside the grader. {remedy}, and try again.")
    if criterion.config:
        _check_config(criterion, assignment)
    if tool in ("pycodestyle", "flake8") and not criterion.plugins:  # these pass over a wrong code
        _check_style_codes(criterion.ignore, "`ignore`", tool)
        _check_style_codes(criterion.select, "`select`", tool)


def _check_config(criterion: StyleCriterion, assignment: Assignment) -> None:
    if criterion.tool == "pycodestyle":
        raise InputError(
            '`config` is not read for pycodestyle. Set tool = "flake8", which runs it.'
        )
    check_path("`config`", criterion.config)
    if not (assignment.folder / criterion.config).is_file():
        raise InputError(
            f"`config`: there is no file {criterion.config!r}. Add it, or take it out."
        )


def _check_style_codes(codes: tuple[str, ...], key: str, tool: Tool) -> None:
    if not codes:
        return
    from grader.judge.criteria.style.check import known_codes
    from grader.judge.criteria.style.linters import flake8s_own_codes

    known = known_codes() | (flake8s_own_codes() if tool == "flake8" else frozenset())
    for code in codes:
        if not code or not any(one.startswith(code) for one in known):
            guess = code.strip().upper()
            remedy = (
                suggestion(repr(guess))
                if guess in known
                else 'Give one code or prefix an item, such as ["E501", "W2"].'
            )
            raise InputError(f"{key}: {tool} has no code {code!r}. {remedy}")


def _load_check() -> Check[StyleCriterion]:
    from grader.judge.criteria.style.judging import judge_style

    return judge_style


def _warm_up(criterion: StyleCriterion) -> None:
    from grader.judge.criteria.style.check import check_sample

    if criterion.tool == "pycodestyle":
        check_sample(criterion)


KIND = Kind(
    settings=StyleCriterion,
    validate=validate,
    load_check=_load_check,
    own_files=lambda criterion: [criterion.config],
    warm_up=_warm_up,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    public_files=lambda criterion, assignment: [criterion.config] if criterion.config else [],
    packages=lambda criterion: [name.partition(".")[0] for name in criterion.packages],
    needs=lambda criterion, files: Needs(
        all_the_code(criterion, files).files, gates=["files"], any_will_do=True
    ),
    catches_mutants=False,
)
