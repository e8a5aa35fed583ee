"""The tables that the type checker cannot hold against the code behind them."""

import dataclasses
import pkgutil
from typing import get_args

import pytest

from grader.bridge.protocols import Operation
from grader.bridge.sandboxed.operations import Operations
from grader.judge import criteria
from grader.judge.criteria.kind import Kind
from grader.lms import systems


def test_the_sandbox_has_a_method_for_each_operation_and_no_other():
    assert {name for name in vars(Operations) if name[0] != "_"} == set(get_args(Operation))


def test_each_folder_of_a_kind_has_its_row():
    folders = {one.name for one in pkgutil.iter_modules(criteria.__path__) if one.ispkg}
    assert {kind.settings.__struct_config__.tag for kind in criteria.KINDS} == folders


def test_each_module_of_an_lms_has_its_row():
    names = [one.name for one in pkgutil.iter_modules(systems.__path__)]
    modules = [pkgutil.resolve_name(f"{systems.__name__}.{name}") for name in names]
    assert {module.LMS for module in modules if "LMS" in vars(module)} == set(systems.SYSTEMS)


@pytest.mark.parametrize("omitted", ["public_part", "secret_files"])
def test_a_kind_must_say_what_students_may_see(omitted):
    given = {
        field.name: getattr(criteria.KINDS[0], field.name) for field in dataclasses.fields(Kind)
    }
    del given[omitted]
    with pytest.raises(TypeError, match=omitted):
        Kind(**given)
