"""Pack each student's or group's report under the name by which it gets back to them."""

import re
from collections import defaultdict
from pathlib import Path

from grader.errors import InputError
from grader.export.groups import shared_result
from grader.export.log import ExportLog
from grader.export.packing import write_markdown_folder, write_zip
from grader.export.results import FinalResult, Results, WholeResults
from grader.lms.model import FeedbackFormat
from grader.lms.systems import SYSTEMS, clones
from grader.report.markdown.student_report import render_markdown
from grader.text.files import Files
from grader.text.wording import counted, listed


def pack_feedback(results: Results, folder: Path, output: Path) -> ExportLog:
    form = _feedback_format(results, folder)
    readers: dict[str, list[FinalResult]] = defaultdict(list)  # by the name of their report
    for result in results.submissions:
        readers[_name_in_zip(form, result)].append(result)
    log, reports = ExportLog(), _Reports(form, folder)
    files: Files = {}
    for name, members in readers.items():
        if reason := _why_left_out(form, name, members, reports):
            for one in members:
                log.lists[f"No feedback packed, {one.withheld or reason}"].append(one.shown)
        else:
            files[name] = reports.for_all(members)
    as_folder = form.is_markdown and output.suffix.lower() != ".zip"
    (write_markdown_folder if as_folder else write_zip)(output, files)
    packed = counted(len(files), "report" if form.is_markdown else "page")
    log.sentences.append(f"Wrote {output}: {packed}. {form.how_to_upload}")
    if form.group_advice and any(readers[name][0].hand_in.group for name in files):
        log.sentences.append(form.group_advice)
    return log


class _Reports:
    def __init__(self, form: FeedbackFormat, folder: Path) -> None:
        self._is_markdown = form.is_markdown
        self._pages = {page.stem: page for page in (folder / "students").glob("*.html")}
        self._whole = WholeResults(folder)

    def can_make(self, members: list[FinalResult]) -> bool:
        return self._is_markdown or len(members) > 1 or members[0].id in self._pages

    def for_all(self, members: list[FinalResult]) -> bytes:
        if len(members) == 1 and not self._is_markdown:
            return self._pages[members[0].id].read_bytes()
        results = [self._whole.result(one.id) for one in members]
        result = shared_result(results) if results[1:] else results[0]
        if self._is_markdown:
            return render_markdown(self._whole.run, result).encode()
        from grader.report.html.student_page import render_student

        return render_student(self._whole.run, result).encode()


def _feedback_format(results: Results, folder: Path) -> FeedbackFormat:
    lms = results.lms
    if lms.ids_are_folder_names and any(one.hand_in.repository for one in results.submissions):
        lms = clones.LMS  # they need not have kept their .git
    if lms.feedback:
        return lms.feedback
    cause = f"{lms.name} takes no zip of feedback"
    if lms.ids_are_folder_names:
        takers = (one for one in SYSTEMS if one.feedback and not one.ids_are_folder_names)
        names = listed(sorted(one.name for one in takers), joined_by="or")
        cause = f"the work did not come from a {names} download, or from git clones"
    raise InputError(
        f"No feedback was packed: {cause}. "
        f"Each page in {folder / 'students'} can be sent to its student as it is."
    )


def _why_left_out(
    form: FeedbackFormat, name: str, members: list[FinalResult], reports: _Reports
) -> str:
    if not name:
        return "the download gives no place for it"
    is_one_work = len({one.work_of or one.id for one in members}) == 1
    if members[1:] and not (form.reaches_groups and is_one_work):
        return "the whole group would see it"  # a page holds one student's own deductions
    if any(one.withheld for one in members):
        return "another member of the group has no final score"
    return "" if reports.can_make(members) else "the page is gone (run `grader report`)"


def _name_in_zip(form: FeedbackFormat, result: FinalResult) -> str:
    hand_in = result.hand_in
    label = (hand_in.repository if form.is_markdown else "") or hand_in.label
    if re.search(r"[/\\\0]", label) or not label.strip("."):
        return ""
    if form.is_markdown and ":" in label:  # on Windows, "C:x" leads out of a folder
        return ""
    return form.name_in_zip(result.identity, hand_in)
