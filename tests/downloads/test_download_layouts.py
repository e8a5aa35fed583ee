import pickle

import pytest
from downloads.lms_files import (
    BEN,
    BENS,
    BLACKBOARD,
    CANVAS,
    CLONES,
    DOWNLOADS,
    GRADESCOPE,
    MARA,
    METADATA,
    OLD,
    SECOND,
    brightspace,
    moodle,
    receipt,
)
from intake.handing_in import make_assignment, under, zipped

from grader.errors import InputError
from grader.intake import fingerprint, take_in
from grader.lms.classes import find_class
from grader.results import HandIn, Identity


@pytest.mark.parametrize("wrapper", ["", "export", "export/week 2"])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_download_gives_each_student_their_latest_work(find, layout, wrapper):
    files, kind, mara, ben = DOWNLOADS[layout]
    found = find((under(wrapper, files) if wrapper else files) | {"__MACOSX/._x": b""})
    assert (found.download, found.ignored, set(found.students)) == (kind, [], {mara, ben})
    assert [found.work(one).files["hw.py"] for one in (mara, ben)] == [MARA, BEN]
    assert found[mara].attention == found[ben].attention == ()
    assert pickle.loads(pickle.dumps(found.entries)) == found.entries
    assert len(set(map(fingerprint, found.entries))) == 2


@pytest.mark.parametrize("layout", [name for name in DOWNLOADS if name != "clones"])
def test_what_cannot_be_placed_is_listed(find, layout):
    files, kind, *_ = DOWNLOADS[layout]
    found = find(files | {"emailed.py": OLD, "marks.csv": b"", ".hidden.py": OLD})
    assert found.download == kind
    assert [line.split()[0] for line in found.ignored] == [".hidden.py", "emailed.py", "marks.csv"]


@pytest.mark.parametrize(
    "names",
    [
        ["ann/hw.py", "bob/hw.py"],
        ["ann_2031_101_hw.py", "bob_2031_102_hw.py"],
        ["ann_1042_2_hw.py", "bob_1043_1_hw.py"],
        ["ann_1042_20310304_hw.py", "bob_1043_20310305_hw.py"],
        ["lab_1042_500_hw.py", "lab_1043_501_hw.py", "lab_1044_502_hw.py"],
        ["ann.py", "quillmara_4101_880012_hw.py"],
        ["ann/quillmara_4101_880012_hw.py"],
        ["submission_1/hw.py", "submission_2/hw.py"],
        ["ann/.git/HEAD", "bob/hw.py", "cy/hw.py"],
        ["ann/hw.py", "bob/hw.py", "Mara Quill_5501_assignsubmission_file/hw.py"],
        ["lab_ann_final_2031-03-04-21-07-55_hw.py", "lab_bob_final_2031-03-04-21-07-55_hw.py"],
    ],
)
def test_a_plain_class_is_not_taken_for_a_download(find, names):
    found = find(dict.fromkeys(names, MARA))
    assert (found.download, len(found.entries)) == ("", len(names))


@pytest.mark.parametrize("prefix", ["quillmara_4101_880012_", "4101/"])
@pytest.mark.parametrize("suffix", ["-1", "-1-2", "-0b9e1c52-7d0a-4c1e-9f3b-5a6d7e8f9012"])
def test_a_renamed_file_is_restored_and_a_real_name_kept(find, tmp_path, prefix, suffix):
    assignment = make_assignment(tmp_path / "labs", ["hw.py", "lab-1.py"])
    files = {f"{prefix}hw{suffix}.py": MARA, f"{prefix}lab-1.py": BEN, f"{prefix}data-1.txt": b"1"}
    work = find(files | {"okaforben_4102_880047_hw.py": OLD}, None, assignment).work("4101")
    assert work.files == {"hw.py": MARA, "lab-1.py": BEN, "data-1.txt": b"1"}
    assert f"hw{suffix}.py was renamed to hw.py." in work.notes


def test_a_suffix_stays_when_the_expected_file_is_there(find):
    found = find(CANVAS | {"quillmara_4101_880099_hw-1.py": OLD})
    assert found.work("4101").files["hw.py"] == MARA
    assert "Both hw.py and hw-1.py" in found.attention("4101")


def test_canvas_carries_late_flags_and_opens_zips(find):
    found = find(CANVAS | {"LATE_anon_Zr04m_880052_work-1.zip": zipped({"hw.py": OLD})})
    assert [one.hand_in.late for one in found.students.values()] == [False, True, True]
    assert found["4101"].hand_in.label == "quillmara_4101_880012"
    assert (found.work("anon_Zr04m").files, found.work("anon_Zr04m").notes) == ({"hw.py": OLD}, [])


def test_a_new_upload_keeps_the_id_and_only_new_content_changes_the_fingerprint(find):
    names = ["quillmara_4101_880012_hw.py", "reedmara_LATE_4101_990000_hw.py"]
    first, second = (fingerprint(find({name: MARA}).entry("4101")) for name in names)
    assert first == second != fingerprint(find({names[0]: BEN}).entry("4101"))


def test_moodle_keeps_subfolders_and_labels_and_hides_blind_names(find):
    label = "Participant_5502_assignsubmission_file_"
    found = find({f"{label}/hw.py": BEN, f"{label}/data/a.txt": b"1"})
    assert (found["5502"].identity, found["5502"].hand_in.label) == (Identity(lms_id="5502"), label)
    assert found.work("5502").files == {"hw.py": BEN, "data/a.txt": b"1"}
    assert find(moodle("_"))["5501"].hand_in.label == "Mara Quill_5501_assignsubmission_file_"


def test_blackboard_reads_the_last_list_of_files_in_a_receipt(find):
    comment = f"Files:\n\tOriginal filename: no.py\n\tFilename: {BENS}_hw.py"
    text = receipt("Ben Okafor", "bokafor", [("hw.py", f"{BENS}_hw.py")], comment=comment)
    found = find(BLACKBOARD | {f"{BENS}.txt": text.replace(b"\n", b"\r\n")})
    assert (found.work("bokafor").files, found.work("bokafor").notes) == ({"hw.py": BEN}, [])
    assert found["m_quill"].identity == Identity(name="Mara Quill", login="m_quill")
    assert found["m_quill"].hand_in == HandIn(time="2031-03-04T21:07:55", label=SECOND)


def test_blackboard_without_receipts_has_the_same_ids(find):
    files = {name: data for name, data in BLACKBOARD.items() if not name.endswith(".txt")}
    assert set(find(files).students) == {"m_quill", "bokafor"}


def test_a_last_attempt_that_lacks_files_is_flagged(find):
    empty = {"Lab_2_bokafor_attempt_2031-03-05-09-00-00.txt": receipt("Ben Okafor", "bokafor", [])}
    found = find(BLACKBOARD | empty)
    assert found.work("bokafor").empty
    assert "Only an earlier one holds hw.py" in found.attention("bokafor")


def test_brightspace_flags_unclear_dates_and_mixed_assignments(find):
    more = {
        "61009-90412 - 20310042 Ito - 03-04-2031 907 PM/hw.py": OLD,
        "61008-90999 - Ben Okafor - Mar 9, 2031 907 PM/hw.py": OLD,
    }
    found = find(brightspace("/") | more)
    assert found["61007"].hand_in.time == "2031-03-04T13:10:00"
    assert found["61009"].identity == Identity(name="Ito", number="20310042", lms_id="61009")
    assert "was not understood" in found.attention("61009")
    assert "mixes assignments" in found.attention("61008")


def test_gradescope_values_stay_text(find):
    mara, ben = (find(GRADESCOPE)[f"{login}@example.edu"] for login in ("mquill", "bokafor"))
    assert (mara.identity.number, ben.identity.name) == ("00123", "Ben Okafor")
    assert mara.hand_in.time == ben.hand_in.time == "2031-03-04T21:07:55+00:00"


def test_two_submitters_share_one_entry(find):
    partner = b"  - :name: No\n    :email: no@example.edu\n  :created_at: *1"
    pair = METADATA.replace(b"  :created_at: *1", partner)
    found = find(GRADESCOPE | {"submission_metadata.yml": pair})
    assert (len(found.entries), len(found.students)) == (2, 3)
    assert found["no@example.edu"].entry == found["bokafor@example.edu"].entry
    assert found["no@example.edu"].identity.name == "No"
    assert found.work("no@example.edu").files == {"hw.py": BEN}


def test_gradescope_folders_and_records_without_each_other_are_flagged(find):
    files = {name.replace("7002", "7003"): data for name, data in GRADESCOPE.items()}
    found = find(files)
    assert "whose work" in found.attention("submission_7003")
    assert "not in the download" in found.attention("bokafor@example.edu")
    assert found.work("bokafor@example.edu").empty


def test_broken_metadata_is_explained(find):
    with pytest.raises(InputError, match=r"not valid YAML at line \d.*Export"):
        find(GRADESCOPE | {"submission_metadata.yml": b"a: [1,\nb: }"})


def test_clones_give_logins_and_other_work_beside_them_is_graded(find):
    found = find(CLONES | {"ito.zip": zipped({"hw.py": OLD})})
    assert found["lab-2-mquill"].identity.login == "mquill"
    assert found.work("ito").files == {"hw.py": OLD}


@pytest.mark.slow
@pytest.mark.slowest
def test_ten_thousand_students(tmp_path, homework):
    numbers = range(10_000, 20_000)
    names = {n: "".join(chr(97 + int(digit)) for digit in str(n)) for n in numbers}
    files = {f"{name}_{n}_8{n}_hw.py": f"N = {n}\n" for n, name in names.items()}
    (tmp_path / "all.zip").write_bytes(zipped(files, 0))
    rows = "".join(f"{name},{n},A\n" for n, name in names.items())
    (tmp_path / "all.csv").write_text(f"Student,ID,Section\n{rows}")
    found = find_class(tmp_path / "all.zip", homework, tmp_path / "all.csv")
    assert [one.identity.section for one in found.students] == ["A"] * 10_000
    assert take_in(found.entries[-1], homework).files == {"hw.py": b"N = 19999\n"}
    assert len(pickle.dumps(found.entries[-1])) < 1000
