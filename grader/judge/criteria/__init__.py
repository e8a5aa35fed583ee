"""The kinds of criterion. Each has a folder here, and a row in `KINDS`."""

import functools
import operator
from typing import Any

from grader.assignment import Settings
from grader.assignment.criteria import BaseCriterion
from grader.judge.criteria import (
    answers,
    conventions,
    doctest,
    io,
    manual,
    structure,
    style,
    suite,
    tester,
)
from grader.judge.criteria.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    suite.KIND,
    io.KIND,
    doctest.KIND,
    style.KIND,
    tester.KIND,
    structure.KIND,
    conventions.KIND,
    answers.KIND,
    manual.KIND,
)

# The union of their settings, from which msgspec chooses by the value of `kind`.
AnyCriterion: Any = functools.reduce(operator.or_, (kind.settings for kind in KINDS))
_BY_SETTINGS = {kind.settings: kind for kind in KINDS}


def kind_of(criterion: BaseCriterion) -> Kind[Any]:
    return _BY_SETTINGS[type(criterion)]


def packages_of_checks(settings: Settings) -> list[str]:
    return [name for one in settings.criteria for name in kind_of(one).packages(one)]


def marked_by_hand(settings: Settings) -> list[BaseCriterion]:
    return [criterion for criterion in settings.criteria if kind_of(criterion).by_hand]
