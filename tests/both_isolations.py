"""Runs a suite under plain pytest and in both isolations."""

from harness import ROOT, build, grade_folder, run

DATA = ROOT / "tests/data/suites"


def both_ways(suite, files, top="", criterion=""):
    criteria = "".join(
        f'[[criteria]]\nid = "{one}"\npoints = 10\nall_or_nothing = false\nisolation = "{one}"\n'
        f'suite = "{suite}"\n{criterion}\n'
        for one in ("split", "shared")
    )
    return f'title = "Idioms"\nfiles = {list(files)}\n{top}\n{criteria}'


def failures(graded, student):
    """By isolation, the names of the tests that did not pass."""
    assert graded[student]["status"] == "graded", graded[student].get("error")
    return {
        criterion["id"]: {
            test["id"].partition("::")[2]: test.get("problem")
            for test in criterion["tests"]
            if test["status"] != "passed"
        }
        for criterion in graded[student]["criteria"]
    }


def grade_both_ways(tmp_path, suite, students, top="", extra=None, *flags):
    """The first student's files are those asked for. The suite lies in tests/."""
    toml = both_ways(f"tests/{suite}", next(iter(students.values())), top)
    files = {f"tests/{suite}": (DATA / suite).read_bytes(), **(extra or {})}
    return grade_folder(*build(tmp_path, "", students, toml, files), "-j", "1", *flags)


def agrees_with_plain_pytest(tmp_path, student):
    (tmp_path / "class" / student).rename(tmp_path / "assignment/solution")
    printed = run("verify", tmp_path / "assignment").stdout
    assert "Plain pytest gives the same verdicts" in printed, printed
