"""A failure that plain pytest would not give goes to a person, and earns nothing by itself."""

import pytest
from harness import grade, run, settings

pytestmark = pytest.mark.slow

SUITE = """
    import json, work
    json.mark = 0
    def test_first():
        work.prepare()
    def test_sets():
        work.f()
        assert json.mark == 1
"""
HEAD = "import json\nSTATE = []\ndef prepare():\n    STATE.append(1)\ndef f():\n"
STUDENTS = {
    "correct": HEAD + "    json.mark = STATE[0]\n",
    "wrong": HEAD + "    pass\n",
    "leaks": HEAD + "    raise ValueError(getattr(json, 'mark', '') == 0 and 'seen' + 'there')\n",
    "online": HEAD + "    import socket\n    try: socket.socket()\n    except OSError: pass\n",
}


@pytest.mark.quick
def test_a_disputed_failure_heads_the_list_and_waits_for_a_row_in_the_review(tmp_path):
    graded = grade(tmp_path, SUITE, STUDENTS)
    assert graded.scores == dict.fromkeys(STUDENTS, 0)
    (dispute,) = graded["correct"]["attention"]
    assert "test_sets failed in the grader" in dispute and "but passed" in dispute
    assert graded["wrong"]["attention"] == graded["leaks"]["attention"] == []
    assert "refused to let the code use the network" in graded["online"]["attention"][0]
    assert "but passed" not in graded.page("correct")
    assert "seenthere" not in (graded.output / "results.json").read_text("utf-8")
    needs = (graded.output / "index.html").read_text("utf-8").partition('id="needs"')[2]
    assert needs.index("Score in doubt") < needs.index("Needs a look")

    book = tmp_path / "book.csv"
    rows = [f"{name},{n},{name},,\n" for n, name in enumerate(STUDENTS, 1)]
    book.write_text("Student,ID,SIS Login ID,Section,Sample (1)\n" + "".join(rows))

    def exported():
        done = run("export", graded.output, "--gradebook", book, "-o", tmp_path / "filled.csv")
        assert done.returncode == 0, done.stderr
        lines = (tmp_path / "filled.csv").read_text("utf-8-sig").splitlines()[1:]
        (tmp_path / "filled.csv").unlink()
        return {line.split(",")[0]: line.split(",")[-1] for line in lines}

    assert exported() == {"correct": "", "wrong": "0", "leaks": "0", "online": "0"}
    (graded.output / "review.csv").write_text("id,action,points,reason\ncorrect,comment,,Read\n")
    assert run("report", graded.output).returncode == 0
    assert (exported()["correct"], graded["correct"]["attention"]) == ("0", [])


@pytest.mark.slowest
def test_the_bridges_own_work_ends_no_test_but_an_endless_loop_through_it_ends(tmp_path):
    suite = """
        import work
        def test_walk():
            n = 0
            while n < 20_000:
                n = work.step(n)
    """
    students = {
        "right": "def step(n):\n    return n + 1\n",
        "stuck": "def step(n):\n    return 0\n",
    }
    toml = settings("[limits]\nelapsed_seconds = 0.3")
    graded = grade(tmp_path, suite, students, toml=toml)
    assert graded.scores == {"right": 10, "stuck": 0}
    assert graded["right"]["attention"] == graded["stuck"]["attention"] == []
    assert [problem["cause"] for problem in graded.problems("stuck")] == ["timeout"]


def test_a_second_opinion_draws_the_same_numbers(tmp_path):
    suite = """
        import pytest, work
        @pytest.mark.parametrize("n", range(20))
        def test_roll(n):
            assert work.roll() == 1
    """
    work = "import random\ndef roll():\n    return random.randint(0, 1)\n"
    graded = grade(tmp_path, suite, {"a": work}, toml=settings(criterion="all_or_nothing = false"))
    assert 0 < graded.scores["a"] < 10 and graded["a"]["attention"] == []


@pytest.mark.slowest
def test_neither_a_second_opinion_nor_a_hidden_suite_takes_time_or_points(tmp_path):
    suite = "import work\ndef test_well():\n    pass\ndef test_loop():\n    work.spin(99)\n"
    work = """
        import time
        def spin(seconds):
            end = time.process_time() + seconds
            while time.process_time() < end: pass
    """
    criterion = """
        all_or_nothing = false
        hidden_suite = "suites/more_test.py"
        [[criteria]]
        id = "later"
        points = 5
        suite = "suites/later_test.py"
    """
    extra = {
        "suites/more_test.py": "def test_a():\n    pass\ndef test_b():\n    pass\n",
        "suites/later_test.py": "import work\ndef test_spin():\n    work.spin(0.1)\n",
    }
    toml = settings("[limits]\nsubmission_seconds = 6", criterion)
    assert grade(tmp_path, suite, {"a": work}, toml=toml, extra=extra).scores == {"a": 2.5 + 5}
