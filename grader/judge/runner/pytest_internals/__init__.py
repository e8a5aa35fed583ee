"""All our use of the private parts of pytest and pytest-timeout is in this package."""

import pytest
from _pytest.config import ConftestImportFailure
from _pytest.monkeypatch import derive_importpath


def collection_error(report: pytest.CollectReport) -> BaseException | None:
    """What was raised while a file or a class was collected."""
    raised = vars(report)["call"].excinfo
    return unwrapped(raised.value) if raised else None


def unwrapped(error: BaseException) -> BaseException:
    """The error behind pytest's own, for a file that could not be imported."""
    is_wrapper = isinstance(error, pytest.Collector.CollectError | ConftestImportFailure)
    return (error.__cause__ or error) if is_wrapper else error


def patch_target(dotted: str) -> tuple[object, str]:
    """The owner and the attribute that `monkeypatch.setattr("os.getcwd", ...)` means."""
    name, owner = derive_importpath(dotted, raising=False)
    return owner, name
