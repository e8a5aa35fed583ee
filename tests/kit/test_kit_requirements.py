"""What is installed where the suites run. The assignment is model-written."""

from harness import write_tree

from grader.handout.gradescope.package import _installed_imports
from grader.handout.kit.contents import _requirements
from grader.handout.kit.public_files import PublicFiles
from grader.loading import load_assignment


def test_a_linter_that_a_suite_only_runs_is_installed(tmp_path):
    suite = "import subprocess\ndef test_it(): subprocess.run(['flake8', 'hw.py'], check=True)"
    toml = 'title = "A"\nfiles = ["hw.py"]\n[[criteria]]\nid = "a"\npoints = 1\nsuite = "test_a.py"'
    write_tree(tmp_path, {"assignment.toml": toml, "test_a.py": suite})
    public = PublicFiles(load_assignment(tmp_path))
    assert all(b"flake8" in listed for listed in _requirements(public).values())
    assert "flake8" in _installed_imports(public.files)
