"""`grader new` writes an assignment that is sound as it stands, and destroys nothing."""

import pytest
from harness import run, write_tree

pytestmark = pytest.mark.slow


def levels(done):
    """An indented line is a detail of the verdict above it."""
    return [line.split()[0] for line in done.stdout.splitlines()[2:-2] if line[0] != " "]


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_a_new_assignment_is_sound_and_kills_every_mutant(tmp_path):
    folder = tmp_path / "course" / "week 1"
    assert run("new", folder).returncode == 0
    before = sorted(folder.rglob("*.*"))
    done = run("verify", folder, "--mutants")
    assert done.returncode == 0, done.stdout
    assert levels(done) == ["ok"] * 10, done.stdout
    assert "mutants survived" in done.stdout
    assert [path for path in sorted(folder.rglob("*.*")) if path.suffix != ".pyc"] == before


@pytest.mark.slowest
@pytest.mark.parametrize("kind", ["io", "doctest"])
def test_the_other_kinds_are_sound_as_they_stand(tmp_path, kind):
    assert run("new", tmp_path, "--kind", kind).returncode == 0
    done = run("verify", tmp_path)
    assert set(levels(done)) == {"ok"}, done.stdout


@pytest.mark.parametrize(("target", "words"), [(".", "holds files"), ("handout.md", "is a file")])
def test_nothing_is_overwritten(tmp_path, target, words):
    write_tree(tmp_path, {"handout.md": "mine"})
    done = run("new", tmp_path / target)
    assert (done.returncode, words in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
