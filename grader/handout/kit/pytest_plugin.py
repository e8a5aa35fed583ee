"""Named in a kit's pytest.ini: tests find boards and data wherever an IDE starts them."""

import importlib

import pytest

from grader.probes.standard_first import standard_first

PLUGIN = "grader.testing.plain_plugin"
pytest_plugins = [PLUGIN]

with standard_first():
    importlib.import_module(PLUGIN)


def pytest_collection(session: pytest.Session) -> None:
    patches = pytest.MonkeyPatch()
    patches.chdir(session.config.rootpath)
    session.config.add_cleanup(patches.undo)
