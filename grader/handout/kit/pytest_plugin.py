"""Named in a kit's pytest.ini: tests find boards and data wherever an IDE starts them."""

import pytest

pytest_plugins = ["grader.testing.plain_plugin"]


def pytest_collection(session: pytest.Session) -> None:
    patches = pytest.MonkeyPatch()
    patches.chdir(session.config.rootpath)
    session.config.add_cleanup(patches.undo)
