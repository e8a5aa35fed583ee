"""selftest.py, which sets a kit up."""

import ast
import os
import subprocess
import sys
import sysconfig

import pytest
from harness import write_tree
from packaging.requirements import Requirement

from grader.handout.engine import engine_files, pinned_requirements

pytestmark = pytest.mark.slow


def launch(kit, *arguments, before="pass", **environment):
    as_script = "del sys.argv[0]; runpy.run_path(sys.argv[0], None, '__main__')"
    start = f"import os, runpy, sys; sys.path[0] = os.path.dirname(sys.argv[1]); {before}"
    command = [sys.executable, "-c", f"{start}; {as_script}", str(kit / "selftest.py"), *arguments]
    options = {"env": os.environ | environment, "cwd": kit.parent, "timeout": 150}
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_an_old_python_is_told_so(kit):
    ast.parse((kit / "selftest.py").read_text(), feature_version=(3, 4))
    done = launch(kit, before="sys.version_info = (3, 8, 0)")
    assert done.returncode == 2 and "Python 3.8" in done.stderr and "3.10 or later" in done.stderr


def test_a_python_without_venv_is_told_what_to_install(kit):
    bare = write_tree(kit.parent, {"python": '#!/bin/sh\ncase "$*" in *ensurepip*) exit 1; esac\n'})
    (bare / "python").chmod(0o755)
    done = launch(kit, before=f"sys._base_executable = {str(bare / 'python')!r}")
    assert done.returncode == 2 and "python3-venv" in done.stderr


def test_a_kit_copied_without_its_engine_says_so(kit):
    (kit / ".grader").rename(kit.parent / "elsewhere")
    done = launch(kit)
    assert done.returncode == 2 and "Part of the kit is missing" in done.stderr


@pytest.mark.slowest
def test_setting_up_survives_a_half_made_environment_no_network_and_a_move(kit):
    write_tree(kit, {".venv/bin/python": "", ".venv/essay.txt": "mine", "random.py": "1 / 0"})
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    done = launch(kit, **offline)
    assert done.returncode == 2 and "Connect to the internet" in done.stderr, done.stderr
    assert (kit / ".venv/essay.txt").read_text() == "mine"
    # In place of a download, pip finds the packages of the environment that runs this test.
    (packages,) = (kit / ".venv").glob("**/site-packages")
    (packages / "zz_borrowed.pth").write_text(sysconfig.get_path("purelib"))
    done = launch(kit, "--only", "forward", **offline)
    assert done.returncode == 1 and "NotImplementedError" in done.stdout, done.stderr
    moved = kit.rename(kit.parent / "moved here")
    done = launch(moved, "--only", "style", **offline)
    assert done.returncode == 0 and "Setting up" not in done.stdout


@pytest.mark.quick
def test_the_engine_travels_whole_but_without_assignments_or_caches():
    names = engine_files()
    assert {"grader/judge/rubric.py", "grader/report/html/templates/student.html"} <= names.keys()
    assert not [name for name in names if "bundled" in name or "__pycache__" in name]


@pytest.mark.quick
def test_the_pins_suit_an_old_python_on_windows():
    windows = {"python_version": "3.10", "python_full_version": "3.10.0", "sys_platform": "win32"}
    needs = [Requirement(line) for line in pinned_requirements(["numpy"])]
    there = [need.name for need in needs if not need.marker or need.marker.evaluate(windows)]
    assert {"colorama", "tomli", "exceptiongroup", "pluggy", "numpy"} <= set(there)
    assert "hypothesis" not in there
    assert all(str(n.specifier).startswith("==") for n in needs if not n.marker)
