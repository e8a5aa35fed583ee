"""Pack the student pages under the names by which an LMS hands them back."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

from grader.errors import InputError
from grader.export.outcome import Outcome
from grader.export.records import Record, Results
from grader.lms.model import FeedbackFormat, Lms
from grader.lms.systems import SYSTEMS
from grader.text.files import write_whole
from grader.text.wording import counted, listed

_MARK = b"Feedback packed by grader"


def pack_feedback(results: Results, folder: Path, output: Path) -> Outcome:
    form = _feedback_format(results.lms, folder)
    _refuse_foreign(output)
    outcome, buffer = Outcome(), io.BytesIO()
    names = [_name_in_zip(form, record) for record in results.submissions]
    uses = Counter(names)
    pages = {page.stem: page for page in (folder / "students").glob("*.html")}
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for record, name in zip(results.submissions, names, strict=True):
            if reason := _why_left_out(record, name, uses[name], record.id in pages):
                outcome.lists[f"No feedback packed, {reason}"].append(record.shown)
            else:
                archive.writestr(name, pages[record.id].read_bytes())
        packed = counted(len(archive.namelist()), "page")
    write_whole(output, buffer.getvalue())
    outcome.sentences.append(f"Wrote {output}: {packed}. {form.how_to_upload}")
    return outcome


def _feedback_format(lms: Lms, folder: Path) -> FeedbackFormat:
    if lms.feedback:
        return lms.feedback
    cause = f"{lms.name} takes no zip of feedback"
    if lms.ids_are_folder_names:
        names = listed(sorted(one.name for one in SYSTEMS if one.feedback), joined_by="or")
        cause = f"the work did not come from a {names} download"
    raise InputError(
        f"No feedback was packed: {cause}. "
        f"Each page in {folder / 'students'} can be sent to its student as it is."
    )


def _refuse_foreign(output: Path) -> None:
    """The likeliest other zip to be named here is the download itself."""
    if output.exists() and not (zipfile.is_zipfile(output) and _is_ours(output)):
        raise InputError(f"{output} exists and is not packed feedback. Give --feedback a new name.")


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _MARK
    except zipfile.BadZipFile:
        return False


def _why_left_out(record: Record, name: str, uses: int, has_page: bool) -> str:
    if record.withheld:
        return record.withheld
    if not name:
        return "the download gives no place for it"
    if uses > 1:  # a page holds one student's own deductions
        return "the whole group would see it"
    return "" if has_page else "the page is gone (run `grader report`)"


def _name_in_zip(form: FeedbackFormat, record: Record) -> str:
    label = record.hand_in.label
    if re.search(r"[/\\\0]", label) or not label.strip("."):
        return ""
    return form.name_in_zip(record.identity, record.hand_in)
