"""Run one test as pytest does, without the work that only pytest's own report needs."""

from collections.abc import Callable

import pytest
from _pytest.assertion import util as assertion_hooks
from _pytest.python import get_direct_param_fixture_func
from _pytest.runner import runtestprotocol


def run_test(
    item: pytest.Item,
    next_item: pytest.Item | None,
    on_comparison: Callable[[str, object, object], None],
) -> None:
    """Set-up, the test and tear-down. `on_comparison` is given each failed `assert a == b`."""
    # Formatting a failure costs more than the test did, and we word it ourselves.
    vars(item).update(repr_failure=_nothing, _repr_failure_py=_nothing)
    if isinstance(item, pytest.Function):
        _note_location(item)
        _pass_parameters(item)
    assertion_hooks._reprcompare = on_comparison
    runtestprotocol(item, log=False, nextitem=next_item)


def _nothing(*arguments: object, **options: object) -> str:
    return ""


def _note_location(item: pytest.Function) -> None:
    """pytest would ask the disk."""
    file, _, name = item.nodeid.partition("::")
    if code := getattr(vars(item).get("_obj"), "__code__", None):
        vars(item).setdefault("location", (file, code.co_firstlineno - 1, name.replace("::", ".")))


def _pass_parameters(item: pytest.Function) -> None:
    """pytest would set up and tear down a fixture for each, which only returns the value."""
    if hasattr(item, "callspec") and item.funcargs is not None:
        for name, value in item.callspec.params.items():
            for fixture in item._fixtureinfo.name2fixturedefs.get(name, ())[-1:]:
                if fixture.func is get_direct_param_fixture_func and fixture.scope == "function":
                    item.funcargs[name] = value
