"""A partner takes the pair's score only when the two files name each other."""

import shutil

import pytest
from harness import build, grade_folder, run, settings, write_tree
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from grader.intake.partners import people_in
from grader.results import Declaration, Person
from grader.review.pairs import BY_FILES_ALONE, Match, match_pairs

ANN, BOB, CY = ("Ann Lee", "alee"), ("Bob Ray", "bray"), ("Cy Orr", "corr")


def readme(*people):
    return "".join(
        f"Partner {n} Name: {name}\nPartner {n} Login: {login}\nPartner {n} Lecturer's Name: Kay\n"
        for n, (name, login) in enumerate(people, 1)
    )


def code(*people):
    return Declaration("README.txt", people_in(readme(*people)), has_work=True)


def no_code(*people):
    return Declaration("README.txt", people_in(readme(*people)), has_work=False)


@pytest.mark.parametrize(
    "text",
    [
        readme(ANN, BOB, ("N/A", "none")),
        "Partner 1\nName: Ann Lee\nLogin: alee\n\nPartner 2\nName: Bob Ray\nLogin: bray\n",
        "partner #2 login : bray\nPARTNER1 NAME:Ann  Lee\npartner 1 login: alee\n"
        "Partner 2 name: Bob Ray",
        "Name: Ann Lee, Login: alee\nPartner's name: Bob Ray\nPartner's login: bray",
    ],
)
def test_partners_are_read_in_any_layout(text):
    assert set(people_in(text)) == {Person(*ANN), Person(*BOB)}


@pytest.mark.parametrize(
    ("ids", "bob"),
    [
        (("alee", "bray"), ("", "BRay@example.edu")),
        (("alee", "bray"), ("ray,  bob", "")),
        (("alee", "bray"), ("Bob Ray", "brya")),
        (("Lee_Ann", "raybob"), BOB),
    ],
)
def test_spelling_and_order_do_not_part_a_pair(ids, bob):
    matches = match_pairs({ids[0]: code(ANN, bob), ids[1]: no_code(BOB, ANN)})
    assert matches == {ids[0]: Match(ids[1]), ids[1]: Match(ids[0])}


def test_where_ids_say_nothing_the_pair_is_made_and_listed():
    matches = match_pairs({"s1": code(ANN, BOB), "s2": no_code(BOB, ANN), "s3": code(CY)})
    assert matches.pop("s3")[:2] == ("", "")
    assert matches == {"s1": Match("s2", BY_FILES_ALONE), "s2": Match("s1", BY_FILES_ALONE)}


@pytest.mark.parametrize(
    ("students", "told"),
    [
        ({"alee": None, "bray": no_code(ANN, BOB)}, "handed in no README.txt"),
        ({"alee": code(ANN), "bray": no_code(ANN, BOB)}, "does not confirm"),
        ({"alee": code(ANN, BOB), "bray": code(ANN, BOB)}, "both handed in code"),
        ({"alee": no_code(ANN, BOB), "bray": no_code(ANN, BOB)}, "neither"),
        ({"alee": code(ANN, BOB, CY), "bray": no_code(ANN, BOB, CY)}, "more than two"),
        ({"bray": no_code(ANN, BOB)}, "matches no submission"),
        ({"bray": no_code()}, "names no partner"),
        ({"alee": code(ANN, BOB), "Ann Lee": None, "bray": no_code(ANN, BOB)}, "fits each of"),
        ({"alee": code(ANN, CY), "corr": None, "bray": no_code(ANN, CY)}, "not this student"),
    ],
)
def test_anything_else_is_listed_and_not_guessed(students, told):
    matches = match_pairs(students)
    assert told in matches["bray"].remark
    assert not any(match.partner for match in matches.values())


def test_a_student_left_without_a_partner_is_told_nothing_of_others():
    classes = [{}, {"bray": None}, {"bray": no_code(BOB, CY)}, {"bray": None, "Bob Ray": None}]
    (note,) = {match_pairs({"alee": code(ANN, BOB), **rest})["alee"].note for rest in classes}
    assert "Bob Ray (bray). You were not matched with a partner" in note
    assert "not matched" in match_pairs({"alee": code(BOB)})["alee"].note
    assert not match_pairs({"alee": code(ANN), "bray": code()})


declarations = st.none() | st.builds(
    lambda kind, people: kind(*people),
    st.sampled_from([code, no_code]),
    st.lists(st.sampled_from([ANN, BOB, CY]), max_size=3),
)


@hypothesis_settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(["alee", "bray", "corr", "s1", "s2"]), declarations))
def test_pairs_are_mutual_and_nobody_without_code_is_forgotten(students):
    matches = match_pairs(students)
    for student, match in matches.items():
        if match.partner:
            assert matches[match.partner].partner == student
            assert students[student].has_work != students[match.partner].has_work
    assert {id for id, one in students.items() if one and not one.has_work} <= set(matches)


SUITE = "from work import f\ndef test_f():\n    assert f() == 1\n"
TOP = 'optional_files = ["README.txt", "answers.txt"]\npairs = "README.txt"'
ANSWERS = """
[[criteria]]
id = "answers"
kind = "answers"
points = 1
file = "answers.txt"
questions = 1
pair_header = ["Partner 2 Name"]
"""


@pytest.mark.slow
def test_the_partner_follows_every_regrade(tmp_path):
    work = {"work.py": "def f(): return 1", "answers.txt": "1. Yes."}
    students = {
        "alee": {**work, "README.txt": readme(ANN, BOB)},
        "bray": {"readme": readme(BOB, ANN)},
        "corr": {"README.txt": readme(CY, ANN)},
        "solo": work,
    }
    assignment, source, output = build(tmp_path, SUITE, students, settings(TOP, ANSWERS))
    first = grade_folder(assignment, source, output)
    assert first.scores == {"alee": 10, "bray": 10, "corr": None, "solo": 11}
    assert "which a partner handed in" in first.page("bray")
    assert "needed because README.txt names a pair" in first.page("alee")
    assert "This is not a zero" in first.page("corr")
    assert "does not confirm" in (output / "index.html").read_text("utf-8")

    write_tree(source / "alee", {"answers.txt": "Partner 2 Name: Bob\n1. Yes."})
    second = grade_folder(assignment, source, output)
    assert "3 unchanged" in second.printed
    assert second.scores["bray"] == 11
    assert "not matched" not in second.page("alee")

    shutil.rmtree(source / "bray")
    third = grade_folder(assignment, source, output)
    assert "matches no submission" in third["alee"]["attention"][0]
    assert "You were not matched with a partner" in third.page("alee")

    write_tree(source / "bray", students["bray"])
    (source / "alee/README.txt").unlink()
    fourth = grade_folder(assignment, source, output)
    assert (fourth.scores["bray"], fourth["alee"]["attention"]) == (None, [])
    assert "Not matched" in fourth.page("bray")
    assert "names Bob Ray and Ann Lee" in run("check", assignment, source / "bray").stdout
