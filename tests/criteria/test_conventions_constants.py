"""A bare value is found where a constant belongs, and nowhere else."""

import ast

import pytest

from grader.judge.criteria.conventions import Constants
from grader.judge.criteria.conventions.constants import constant_problems

RULES = Constants(
    names=("Light.RED", "Light.GREEN"),
    passed_to=("Light(place, colour)", "set_colour(colour)"),
    returned_by=("get_colour",),
)
LIGHT = """\
class Light:
    RED, GREEN = {values}
    def get_colour(self):
        return self._colour
    def set_colour(self, colour):
        self._colour = colour if colour in (Light.RED, Light.GREEN) else Light.RED
        self._changes = 0
    def __str__(self):
        return "r" if self._colour == Light.RED else "g"
    def trial(self, light):
        {line}
"""
HONEST = (
    "Light(0, Light.RED); light.set_colour(99); light.set_colour(None); colour = 1; "
    "print(colour == 1, self._changes + 1 > 0, str(light) == 'r', light.get_colour() != Light.RED)"
)


def problems(values, line):
    return list(constant_problems(RULES, {"a.py": ast.parse(LIGHT.format(**locals()))}))


@pytest.mark.parametrize(
    "values", ["0, 1", "range(2)", "'r', 'g'", "-1, 1", "True, False", "object(), object()"]
)
def test_honest_code_passes_whatever_the_values(values):
    assert problems(values, HONEST) == []


@pytest.mark.parametrize("values", ["0, 1", "range(2)"])
@pytest.mark.parametrize(
    "line",
    [
        "light.set_colour(1)",
        "Light(5, colour=1)",
        "return 1 == light.get_colour()",
        "return light.get_colour() in (Light.RED, 1)",
        "now = light.get_colour(); return now != 1",
        "self._colour = 1",
        "return {1: 'g'}[self._colour]",
    ],
)
def test_a_bare_value_is_shown_at_its_line_with_its_name(values, line):
    (problem,) = problems(values, line)
    assert problem.frames[0].line == 11
    assert "`Light.GREEN`, not `1`" in problem.hint
