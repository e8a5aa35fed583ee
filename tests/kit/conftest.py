import shutil

import pytest
from harness import run


@pytest.fixture(scope="session")
def built_kit(tmp_path_factory):
    """Gives the kit of a bundled assignment, built once. Not to be changed."""
    folder = tmp_path_factory.mktemp("kits")

    def build(name):
        if not (folder / name).exists():
            done = run("kit", name, "-o", folder / name)
            assert done.returncode == 0, done.stderr
        return folder / name

    return build


@pytest.fixture
def kit(built_kit, tmp_path):
    return shutil.copytree(built_kit("littlejohns"), tmp_path / "my kit")
