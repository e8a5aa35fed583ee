import pytest
from downloads.lms_files import (
    BEN,
    BLACKBOARD,
    CANVAS,
    CLONES,
    DOWNLOADS,
    MARA,
    OLD,
    brightspace,
    moodle,
)

from grader.errors import InputError
from grader.results import Identity

ROSTER = """Name,Email,Section
"Quill, Mara",mquill@example.edu,A
Ben Okafor,bokafor@example.edu,B
Zoë Ito,zito@example.edu,B
"""
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Group,Lab 2 (30412)
,,,,,,Manual Posting
    Points Possible,,,,,,20
"Quill, Mara",4101,0042,mquill,A,Team 3,
"Okafor, Ben",4102,0043,bokafor,B,Team 3,
"Ito, Zoë",4103,0044,zito,B,Team 4,
"Student, Test",4999,,9f3b5a,A,,
"""


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_a_roster_adds_sections_and_the_missing_and_changes_no_id(find, layout):
    files, _, mara, ben = DOWNLOADS[layout]
    found = find(files, ROSTER)
    assert [found[one].identity.section for one in (mara, ben)] == ["A", "B"]
    assert [one.identity.name for one in found.students.values() if not one.entry] == ["Zoë Ito"]
    assert [one.attention for one in found.students.values()] == [()] * 3


def test_canvas_gradebook(find):
    found = find(CANVAS, GRADEBOOK)
    assert {id_: one.entry for id_, one in found.students.items()} == {
        "4101": "4101",
        "4102": "4102",
        "4103": None,
    }
    assert found["4101"].identity == Identity(
        name="Quill, Mara", section="A", login="mquill", number="0042", lms_id="4101"
    )


def test_a_canvas_group_is_credited_from_the_roster_or_else_flagged(find):
    files = {"team3_LATE_4102_880060_hw.py": BEN}
    found = find(files, GRADEBOOK)
    assert [one.entry for one in found.students.values()] == ["4102", "4102", None]
    assert (found["4101"].hand_in.group, found["4101"].hand_in.late) == ("Team 3", True)
    assert "Group column" in find(files).attention("4102")
    ungrouped = GRADEBOOK.replace("Group", "Other")
    assert "Group column" in find({"owls_4102_880060_hw.py": BEN}, ungrouped).attention("4102")


def test_a_moodle_groups_number_is_not_a_participants(find):
    worksheet = (
        "Identifier,Full name,Status,Group,Last modified (submission)\n"
        'Participant 75,Mara Quill,Submitted,Owls,"Tuesday, 4 March 2031, 9:07 PM"\n'
        "Participant 76,Ben Okafor,Draft (not submitted),Owls,-\n"
        "Participant 77,Zoë Ito,No submission,Larks,-\n"
    )
    files = {"Owls_77_assignsubmission_file/hw.py": MARA}
    found = find(files, worksheet)
    assert [one.entry for one in found.students.values()] == ["group-77", "group-77", None]
    assert found.work("76").files == {"hw.py": MARA}
    assert found["75"].hand_in.time == "2031-03-04T21:07:00"
    assert "draft" in found.attention("76")
    ungrouped = find(files, worksheet.replace("Group", "Other"))
    assert "matches nobody" in ungrouped.attention("77")
    assert ungrouped["77"].identity == find(files)["77"].identity == Identity(name="Owls")


def test_a_group_may_be_named_after_its_members(find):
    roster = GRADEBOOK.replace("Team 3", "Quill & Okafor")
    found = find({"quillokafor_4102_880060_hw.py": BEN}, roster)
    assert found["4101"].entry == found["4102"].entry == "4102"


def test_blackboard_gradebook_in_utf16(find):
    rows = [
        "Last Name\tFirst Name\tUsername\tStudent ID\tLab 2 [Total Pts: 20 Score] |730019",
        "Quill\tMara\tM_Quill\t0042\tNeeds Grading",
        "Ito\tZoë\tzito\t0044\t",
        "Reed_PreviewUser\tAl\tareed_previewuser\t\t",
    ]
    found = find(BLACKBOARD, "\r\n".join(rows).encode("utf-16"))
    assert list(found.students) == ["bokafor", "m_quill", "zito"]
    assert found["m_quill"].identity.number == "0042"
    assert "matches nobody" in found.attention("bokafor")


def test_a_name_that_fits_two_rows_is_not_guessed(find):
    roster = (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        "#0042,#mquill,Quill,Mara,#\n#0045,#mquill2,Quill,Mara,#\n#0043,#bokafor,Okafor,Ben,#\n"
    )
    found = find(brightspace("/"), roster)
    assert (found["61008"].identity.login, found["61008"].identity.number) == ("bokafor", "0043")
    assert found["61007"].identity.login == ""
    assert "Mara Quill (line 2) and Mara Quill (line 3)" in found.attention("61007")
    assert found["mquill2"].entry is None
    assert "61007 may be this student's" in found.attention("mquill2")


def test_two_works_that_fit_one_row_are_not_guessed(find):
    found = find(moodle("/") | {"Mara Quill_5503_assignsubmission_file/hw.py": OLD}, ROSTER)
    for student in ("5501", "5503"):
        assert found[student].identity.email == ""
        assert "fits the same student" in found.attention(student)


def test_a_namesake_with_another_id_is_another_person(find):
    found = find(CANVAS | {"itozoe_4500_880070_hw.py": OLD}, GRADEBOOK)
    assert found["4103"].entry is None
    assert "matches nobody" in found.attention("4500")


def test_plain_folders_match_by_any_id_or_name(find):
    files = {"0042/hw.py": MARA, "43/hw.py": BEN, "zoe_ito/hw.py": OLD}
    roster = "ID,Name,Login\n42,Mara Quill,mq\n0043,Ben Okafor,bo\n44,Zoë Ito,zi\n45,Al Reed,ar\n"
    logins = {id_: one.identity.login for id_, one in find(files, roster).students.items()}
    assert logins == {"0042": "mq", "43": "bo", "zoe_ito": "zi", "45": "ar"}


def test_a_classroom_list_credits_a_team(find):
    roster = (
        "github_username,roster_identifier,student_repository_name,submission_timestamp,group_name\n"
        "mq,Mara Quill,lab-2-mquill,2031-03-04 21:07:55 UTC,Owls\n"
        "zi,zito@example.edu,lab-2-mquill,2031-03-04 21:07:55 UTC,Owls\n"
        "bo,bokafor,lab-2-bokafor,,\n"
    )
    found = find(CLONES, roster)
    team = [one for one in found.students.values() if one.entry == "lab-2-mquill"]
    assert [one.hand_in.time for one in team] == ["2031-03-04T21:07:55+00:00"] * 2
    assert found["lab-2-bokafor"].identity.login == "bokafor"


def test_pasted_lists_staff_and_totals(find):
    header = "Name;Login;Section;Role\n"
    roster = (
        f"Class list\n\n{header}Mara Quill;mq;A;Student\nAl Reed;ar;A;Teacher\n"
        f"{header}Mara Quill;mq;B;Student\n-----;;;\nTotal;2;;\n"
    )
    (student,) = find({"mq/hw.py": MARA}, roster).students.values()
    assert student.identity == Identity(name="Mara Quill", login="mq", section="A, B")


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("", "no header row"),
        ("Name,Email\n", "lists no students"),
        ("Name,Email\nQuill, Mara,mq@example.edu\n", "line 2 has more cells"),
        ("Name,ID\nMara Quill,2.03E+11\n", "line 2: a spreadsheet has rounded"),
    ],
)
def test_a_bad_roster_is_explained(find, roster, message):
    with pytest.raises(InputError, match=message):
        find(CANVAS, roster)


def test_names_are_tidied(find):
    found = find({"zi/hw.py": OLD}, "Name,Login\n\x1b[32mZoe\u0308\u00a0 Ito\u200b,zi\n")
    assert found["zi"].identity.name == "Zoë Ito"
