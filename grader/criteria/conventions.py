"""A criterion of headers, docstrings, named constants and documentation pages."""

import re

from grader.assignment.criteria import BaseCriterion, Table
from grader.errors import InputError


class Constants(Table, kw_only=True, frozen=True):
    """A family of constants, and the places where one of them belongs."""

    names: tuple[str, ...]  # as students write them: "Light.RED"
    # Calls whose last listed parameter takes one: "Light(place, colour)".
    passed_to: tuple[str, ...] = ()
    returned_by: tuple[str, ...] = ()  # functions and methods that return one

    def takers(self) -> dict[str, tuple[int, str]]:
        """By function, the position and the name of the parameter that takes a constant."""
        takers = {}
        for call in self.passed_to:
            if not (
                match := re.fullmatch(r"(?:\w+\.)*(\w+)\((?:\w+,)*(\w+)\)", call.replace(" ", ""))
            ):
                raise InputError(
                    f"`constants.passed_to`: {call!r} cannot be read. Write a call whose last "
                    'parameter takes the constant, such as "set_colour(colour)".'
                )
            takers[match[1]] = (call.count(","), match[2])
        return takers


class ConventionsCriterion(BaseCriterion, kw_only=True, frozen=True, tag="conventions"):
    files: tuple[str, ...] = ()  # by default every Python file that is asked for
    header: tuple[str, ...] = ()
    docstrings: bool = False
    constants: Constants | None = None
    pydoc: tuple[str, ...] = ()  # pages, such as "light.html"
    all_or_nothing: bool = True  # otherwise the parts in use share the points
