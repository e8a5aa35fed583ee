"""Sharing a class out, and merging what the markers decided."""

import pytest
from harness import run
from marking.marked_class import AUTOMATIC, rows
from review.review_course import fill_in, reported, row

from grader.errors import InputError
from grader.export.results import read_results
from grader.marking.merging import merge
from grader.marking.team import share_out
from grader.review.decisions import NEEDS, digest_of_remarks
from grader.review.plans import CONFLICT

pytestmark = pytest.mark.slow


def edit(folder, old, new):
    text = (folder / "review.csv").read_bytes()
    assert old.encode() in text
    (folder / "review.csv").write_bytes(text.replace(old.encode(), new.encode()))


def shared(out, *markers):
    return [place for _, place in share_out(out, markers, out.parent / "team", by_section=False)]


def test_shares_are_even_and_keep_partners_together(out):
    shares = share_out(out, ["Kim", "Lee"], out.parent / "team", by_section=False)
    assert [sorted(one.students) for one, _ in shares] == [
        ["ann", "dee", "fay"],
        ["bob", "cyd", "eve"],
    ]
    with pytest.raises(InputError, match="may hold marks"):
        shared(out, "Kim")
    with pytest.raises(InputError, match="fewer sections"):
        share_out(out, ["Ada", "Bo"], out.parent / "team", by_section=True)


def test_sections_stay_whole(course, out):
    sections = zip(AUTOMATIC, "ABBABC", strict=True)
    roster = "student id,section\n" + "".join(f"{id},{one}\n" for id, one in sections)
    (course / "roster.csv").write_text(roster)
    run(
        "grade",
        course / "assignment",
        course / "class",
        "-o",
        out,
        "--roster",
        course / "roster.csv",
    )
    shares = share_out(out, ["Kim", "Lee"], course / "team", by_section=True)
    assert [sorted(one.students) for one, _ in shares] == [
        ["ann", "dee", "fay"],
        ["bob", "cyd", "eve"],
    ]


def test_a_decision_made_both_together_and_alone_counts_once(out):
    kim, lee = shared(out, "Kim", "Lee")
    header = "id,action,points,reason,marked_together\n"
    together, alone = "ann,comment,,Vague,yes\n", "ann,comment,,Vague,\n"
    (kim / "review.csv").write_text(header + together)
    (lee / "review.csv").write_text(header + alone)
    assert [merge(out, copy).added for copy in (kim, lee)] == [1, 0]
    assert [one["marked_together"] for one in rows(out)] == ["yes"]
    (out / "review.csv").write_text(header + together + alone)
    with pytest.raises(InputError, match="already has this comment"):
        reported(out)


def test_additions_edits_and_deletions_are_merged_once(out):
    fill_in(out, row("ann", "deduct", 1, "Edited"), row("ann", "comment", reason="Deleted"))
    kim, lee = shared(out, "Kim", "Lee")
    edit(kim, "1,Edited", "2,Edited")
    edit(kim, "ann,,comment,,,Deleted", ",,,,,")
    fill_in(lee, row("eve", "mark", 3), row("eve", "apply", criterion="terse"))
    fill_in(out, row("fay", "mark", 1))
    assert [merge(out, one)[1:4] for one in (kim, lee)] == [(1, 2, []), (2, 0, [])]
    assert reported(out).scores == AUTOMATIC | {"ann": 8, "eve": 2, "fay": 1}
    assert [one.get("marked_by") for one in rows(out, action="mark")] == ["Lee", None]
    edit(out, "eve,,mark,,3", "eve,,mark,,4")
    assert merge(out, lee)[1:4] == (0, 0, [])
    assert reported(out).scores["eve"] == 3


def test_a_conflict_keeps_both_sides_and_applies_the_first(out):
    fill_in(out, row("ann", "deduct", 1, "Long"))
    kim, lee = shared(out, "Kim", "Lee")
    for copy, points in ((kim, 2), (lee, 3)):
        edit(copy, "1,Long", f"{points},Long")
        fill_in(
            copy,
            row("dee", "mark", points),
            row("", "item deduct", points, "No", criterion="terse"),
        )
    assert merge(out, kim).conflicts == []
    conflicts = merge(out, lee).conflicts
    assert (
        len(conflicts) == 3
        and "ann: Kim has deduct 2 (Long), and Lee has deduct 3 (Long)." in conflicts
    )
    graded = reported(out)
    assert graded.scores == AUTOMATIC | {"ann": 8, "dee": 9.6}
    assert "Two markers disagree" in graded["dee"]["attention"][0]
    fill_in(out, row("eve", "apply", criterion="terse"), row("eve", "mark", 5))
    fill_in(out, row("dee", "done", criterion=NEEDS, checked=digest_of_remarks([CONFLICT])))
    assert reported(out)["dee"]["attention"] == [CONFLICT]
    held = {one.id for one in read_results(out).submissions if "disagree" in one.withheld}
    assert held == {"ann", "dee", "eve"}
    assert len([one for one in rows(out) if one["action"].startswith("proposed")]) == 3


def test_a_copy_that_cannot_be_merged_changes_nothing(course, out):
    kim, lee = shared(out, "Kim", "Lee")
    fill_in(lee, row("eve", "mark", 2))
    before = (out / "review.csv").read_bytes()
    fill_in(kim, row("ann", "mark", 2), row("dee", "mark", 99))
    for copy, why in ((kim, "from 0 to 5"), (course / "class", "no copy")):
        done = run("merge", out, lee, copy)
        assert done.returncode == 2 and why in done.stderr
    assert (out / "review.csv").read_bytes() == before


def test_two_markers_items_for_one_fault_are_pointed_out(out):
    copies = shared(out, "Kim", "Lee")
    for points, copy in enumerate(copies, 1):
        fill_in(copy, row("", "item deduct", points, "Magic number", criterion=copy.name))
    assert [len(merge(out, copy).notes) for copy in copies] == [0, 1]


def test_rows_for_different_partners_conflict_too(out):
    (kim,) = shared(out, "Kim")
    for folder, id, points in ((out, "bob", 1), (kim, "cyd", 2)):
        fill_in(folder, row(id, "mark", points), row(id, "deduct", points, "Long", partners="yes"))
        fill_in(
            folder, row(id, "add", 1, "Alike", partners="yes"), row(id, "excuse", partners="no")
        )
    assert len(merge(out, kim).conflicts) == 2
    graded = reported(out)
    assert [(graded.scores[id], graded[id]["in_conflict"]) for id in ("bob", "cyd")] == [
        (11, True)
    ] * 2
    assert len(rows(out, action="excuse")) == 2
