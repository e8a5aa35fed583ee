"""A plugin for plain pytest, which gives suites what they can count on in the grader."""

import pytest

from grader.testing.buffering import BufferedUnittest


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(BufferedUnittest())
