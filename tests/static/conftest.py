import pytest

from grader.assignment import Assignment, Settings
from grader.source.student_code import read_sources
from grader.submission import Submission


@pytest.fixture(scope="session")
def sources_of(tmp_path_factory):
    """Read `pack/rules/main.py`, the required file, with any other files beside it."""
    folder = tmp_path_factory.mktemp("assignment")
    (folder / "provided/pack").mkdir(parents=True)
    (folder / "provided/pack/game.py").write_text("import tkinter\n")
    assignment = Assignment(folder, Settings(title="", files=("pack/rules/main.py",), criteria=()))

    def read(main, others=None):
        texts = {"pack/rules/main.py": main} | (others or {})
        files = {path: text.encode() for path, text in texts.items()}
        return read_sources(Submission(id="s", files=files), assignment)

    return read
