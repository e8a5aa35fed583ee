"""The zip that `grader gradescope` builds, and the limits that it grades under."""

import shutil
import subprocess
import zipfile

import pytest
from harness import ROOT, build, run, settings

from grader.handout.gradescope.limits import fitted
from grader.loading import load_assignment

SUITE = "from work import f\ndef test_f():\n    assert f() == 1\n"


def test_scripts_from_a_windows_checkout_run_directly(tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "grader", checkout / "grader")
    for script in (checkout / "grader/handout/gradescope/scripts").iterdir():
        script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
        script.chmod(0o644)
    assignment, _, _ = build(tmp_path, SUITE, {})
    run("gradescope", assignment, "-o", tmp_path / "a.zip", cwd=checkout)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert b"\r\n" in archive.read("engine/grader/handout/gradescope/scripts/setup.sh")
        for name in ("setup.sh", "run_autograder"):
            text = archive.read(name)
            assert text.startswith(b"#!") and b"\r" not in text
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            subprocess.run(["bash", "-n"], input=text, check=True)


def test_it_holds_what_grading_needs_and_says_what_to_set(tmp_path):
    toml = settings(
        "[limits]\nmemory_mb = 2000", '[[criteria]]\nid = "essay"\nkind = "manual"\npoints = 5'
    )
    suite = f'import gradescope_utils\nCASES = "cases/one.txt"\n{SUITE}'
    extra = {"cases/one.txt": "1", "class/s1/work.py": "", "wrong/a.py": "", "old.zip": ""}
    assignment, _, _ = build(tmp_path, suite, {}, toml, extra)
    said = run("gradescope", assignment, "-o", tmp_path / "a.zip").stdout
    assert "Autograder Points to 10." in said and "essay, worth 5" in said
    assert "`memory_mb` is 512 there, not 2000." in said
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        own = {name.partition("/")[2] for name in archive.namelist() if name[:4] == "assi"}
        pins = archive.read("requirements.txt").decode()
    assert own == {"assignment.toml", "suites/work_test.py", "cases/one.txt"}
    assert f"pytest=={pytest.__version__}" in pins and "gradescope-utils==" in pins


@pytest.mark.parametrize(
    ("suite", "output", "told"), [("def (", "a.zip", "does not compile"), (SUITE, ".", "Try -o")]
)
def test_bad_input_is_refused(tmp_path, suite, output, told):
    done = run("gradescope", build(tmp_path, suite, {})[0], "-o", tmp_path / output)
    assert done.returncode == 2 and told in done.stderr


def test_limits_fit_the_service(tmp_path):
    toml = settings("[limits]\nmemory_mb = 2000\nscratch_mb = 8\nelapsed_seconds = 7")
    limits = fitted(load_assignment(build(tmp_path, SUITE, {}, toml)[0])).settings.limits
    assert (limits.memory_mb, limits.scratch_mb, limits.elapsed_seconds) == (512, 8, 7)
    assert limits.submission_seconds == 205
