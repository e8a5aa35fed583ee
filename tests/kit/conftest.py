import shutil

import pytest
from harness import run
from side_by_side import built_once


@pytest.fixture(scope="session")
def built_kit(tmp_path_factory):
    """Gives the kit of a bundled assignment, built once. Not to be changed."""

    def kit_of(name):
        def build(folder):
            done = run("kit", name, "-o", folder)
            assert done.returncode == 0, done.stderr

        return built_once(tmp_path_factory, f"kit of {name}", build)

    return kit_of


@pytest.fixture
def kit(built_kit, tmp_path):
    return shutil.copytree(built_kit("littlejohns"), tmp_path / "my kit")
