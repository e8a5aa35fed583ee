"""Feedback zips, and sources for a similarity tool."""

import zipfile

import pytest


def handed_in(exporter, student, label, group="", **more):
    (exporter.folder / "students" / f"{student}.html").write_text(f"For {student}")
    return {"id": student, "hand_in": {"label": label, "group": group}, **more}


def packed(exporter):
    with zipfile.ZipFile(exporter.home / "back.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def written(exporter):
    folder = exporter.home / "code"
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_feedback_goes_only_where_one_student_sees_a_finished_page(exporter):
    exporter.results(
        handed_in(exporter, "mara", "1-9 - Mara Quill - Mar 4, 2031 907 PM"),
        handed_in(exporter, "ben", "2-9 - Team"),
        handed_in(exporter, "ida", "2-9 - Team"),
        handed_in(exporter, "odd", "../up"),
        handed_in(exporter, "broken", "3-9", status="grader_error", score=None),
        download="Brightspace",
    )
    for _ in range(2):  # its own zip may be replaced
        done = exporter.run("--feedback", "back.zip")
        assert done.status == 0
    assert packed(exporter) == {"1-9 - Mara Quill - Mar 4, 2031 907 PM/feedback.html": "For mara"}
    assert all(f"\n  {student}\n" in done.printed for student in ("ben", "ida", "odd", "broken"))


@pytest.mark.parametrize("download", ["", "Blackboard", "Gradescope"])
def test_where_feedback_cannot_be_uploaded(exporter, download):
    exporter.results(handed_in(exporter, "mara", "mara"), download=download)
    done = exporter.run("--feedback", "back.zip")
    assert done.status == 2 and "can be sent to its student" in done.printed
    assert not (exporter.home / "back.zip").exists()


def test_feedback_never_replaces_another_zip(exporter):
    exporter.results(handed_in(exporter, "mara", "mara"), download="Moodle")
    with zipfile.ZipFile(exporter.home / "back.zip", "w") as archive:
        archive.writestr("work.py", "precious")
    assert exporter.run("--feedback", "back.zip").status == 2
    assert packed(exporter) == {"work.py": "precious"}


def test_a_pair_or_group_has_one_folder_but_a_copy_has_its_own(exporter):
    same = {"sources": {"pkg/work.py": "x = 1\n"}}
    exporter.results(
        {"id": "partner", "work_of": "author", **same},
        {"id": "author", **same},
        handed_in(exporter, "ben", "team", **same),
        handed_in(exporter, "ida", "team", work_of="ben", **same),
        {"id": "copier", **same},
        {"id": "empty"},
    )
    assert "could be read (1):\n  empty" in exporter.run("--sources", "code").printed
    assert written(exporter) == {f"{s}/pkg/work.py": "x = 1\n" for s in ("author", "ben", "copier")}
    assert "is not empty" in exporter.run("--sources", "code").printed


def test_odd_paths_stay_inside_and_lose_nothing(exporter):
    names = ["../../up.py", str(exporter.home / "root.py"), "..\\back.py", "a", "a/b.py", "A"]
    names += ["con.py", "nul\0.py", "x" * 300 + ".py", ""]
    exporter.results({"id": "..", "sources": {name: str(n) for n, name in enumerate(names)}})
    assert exporter.run("--sources", "code").status == 0
    assert sorted(map(int, written(exporter).values())) == list(range(len(names)))
    assert sorted(path.name for path in exporter.home.iterdir()) == ["code", "out"]
