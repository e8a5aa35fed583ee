"""What suites can do in split isolation works in a jail and under the portable back end too."""

import os
import sys

import pytest
import restricted
from both_isolations import DATA
from harness import ROOT, grade

pytestmark = [pytest.mark.slowest, pytest.mark.exhaustive]

IDIOMS = ROOT / "tests/data/idioms"
TWICE = """
    seen = []
    def twice(n):
        return 2 * n
    def twice_the_note():
        return twice(int(open("note.txt").read()))
    if __name__ == "__main__":
        print(twice(int(input())))
        import os
        open("pid.txt", "w").write(str(os.getpid()))
"""
WORK = {
    "hw.py": TWICE,
    "src/part-two.py": "THREE = 3\nprint(THREE)\n",
    "tidy.py": "import turtle\n\n\ndef walk(steps):\n    turtle.forward(steps)\n",
    "untidy.py": "import os\n",
    "talk.py": (DATA / "talk.py").read_bytes(),
    **{name: (IDIOMS / name).read_bytes() for name in ("objects_work.py", "frames_work.py")},
}
SUITES = {
    **{name: (IDIOMS / f"{name}_test.py").read_bytes() for name in ("objects", "frames")},
    **{name: (DATA / f"{name}_test.py").read_bytes() for name in ("places", "processes")},
    "tools": """
        import subprocess, turtle, pytest, tidy
        from flake8.api import legacy
        def test_turtle():
            tidy.walk(5)
            assert turtle.pos() == (5, 0)
        def test_api():
            assert legacy.get_style_guide().check_files(["tidy.py"]).total_errors == 0
        @pytest.mark.parametrize("linter", ["flake8", "ruff check --select F"])
        def test_command(linter):
            assert subprocess.call(f"{linter} tidy.py", shell=True) == 0
            assert subprocess.call(f"{linter} untidy.py", shell=True) == 1
    """,
}
HELPERS = {
    "support/__init__.py": "",
    "support/checks.py": "def doubled(n):\n    return n + n\n",
    "lib/more_checks.py": "EIGHT = 8\n",
    "cases/one.txt": "21\n",
}


@pytest.mark.parametrize("back_end", ["jail", "portable"])
def test_split_isolation_gives_the_same_verdicts(tmp_path, back_end):
    if back_end == "jail" and (sys.platform != "linux" or os.geteuid() != 0):
        pytest.skip("needs root")
    flags = ["--portable", "--unconfined"] if back_end == "portable" else []
    options = {"prefix": restricted.prefix("landlock", tmp_path)} if back_end == "jail" else {}
    toml = f'title = "Doors"\nfiles = {list(WORK)}\npackages = ["numpy", "pandas"]\n'
    toml += '[gates]\nscripts = ["talk.py", "src/part-two.py"]\n'
    for name in SUITES:
        toml += f'[[criteria]]\nid = "{name}"\npoints = 1\nsuite = "tests/{name}_test.py"\n'
        toml += 'all_or_nothing = false\nisolation = "split"\n'
    extra = {f"tests/{name}_test.py": text for name, text in SUITES.items()} | HELPERS
    graded = grade(tmp_path, "", {"a": WORK}, *flags, toml=toml, extra=extra, **options)
    assert graded["a"]["error"] == ""
    assert all(criterion["tests"] for criterion in graded["a"]["criteria"])
    unexpected = {
        name: test.get("problem")
        for name, test in graded.tests("a").items()
        if (test["status"] == "passed") == ("fails" in name)
    }
    assert unexpected == {}
