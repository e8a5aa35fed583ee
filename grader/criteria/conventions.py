"""A criterion of headers, docstrings, named constants and documentation pages."""

from grader.criteria.base import BaseCriterion, Table


class Constants(Table, kw_only=True, frozen=True):
    """A family of constants, and the places where one of them belongs."""

    names: tuple[str, ...]  # as students write them: "Light.RED"
    # Calls whose last listed parameter takes one: "Light(place, colour)".
    passed_to: tuple[str, ...] = ()
    returned_by: tuple[str, ...] = ()  # functions and methods that return one


class ConventionsCriterion(BaseCriterion, kw_only=True, frozen=True, tag="conventions"):
    files: tuple[str, ...] = ()  # by default every Python file that is asked for
    header: tuple[str, ...] = ()
    docstrings: bool = False
    constants: Constants | None = None
    pydoc: tuple[str, ...] = ()  # pages, such as "light.html"
    all_or_nothing: bool = True  # otherwise the parts in use share the points
