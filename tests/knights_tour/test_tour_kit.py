"""What a student reads in the kit."""

from knights_tour.tour_code import ASSIGNMENT, module

from grader.handout.kit.contents import kit_files
from grader.loading import load_assignment


def test_the_kit_names_every_file_and_its_own_commands():
    assignment = load_assignment(ASSIGNMENT)
    files = kit_files(assignment)
    for name in assignment.settings.all_files:
        assert f"- `{name}`\n" in files["README_FIRST.md"].decode()
    assert b"python3 selftest.py pack" in files["handout.md"]
    assert b"grader check knights_tour" not in files["handout.md"]
    assert any(name.endswith("suites/tour_stand_in.py") for name in files)


def test_the_move_scripts_show_the_stand_in_every_jump():
    steps = range(-2, 3)
    jumps = {(up, right) for up in steps for right in steps if abs(up * right) == 2}
    assert jumps == module("app_trials").SEEN_IN_SCRIPTS
