"""Pack the student pages under the names by which an LMS hands them back."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

from grader.errors import InputError
from grader.export.log import ExportLog
from grader.export.results import FinalResult, Results
from grader.lms.model import FeedbackFormat, Lms
from grader.lms.systems import SYSTEMS
from grader.text.files import write_whole
from grader.text.wording import counted, listed

_MARK = b"Feedback packed by grader"


def pack_feedback(results: Results, folder: Path, output: Path) -> ExportLog:
    form = _feedback_format(results.lms, folder)
    _refuse_foreign(output)
    log, buffer = ExportLog(), io.BytesIO()
    names = [_name_in_zip(form, result) for result in results.submissions]
    uses = Counter(names)
    pages = {page.stem: page for page in (folder / "students").glob("*.html")}
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for result, name in zip(results.submissions, names, strict=True):
            if reason := _why_left_out(result, name, uses[name], result.id in pages):
                log.lists[f"No feedback packed, {reason}"].append(result.shown)
            else:
                archive.writestr(name, pages[result.id].read_bytes())
        packed = counted(len(archive.namelist()), "page")
    write_whole(output, buffer.getvalue())
    log.sentences.append(f"Wrote {output}: {packed}. {form.how_to_upload}")
    return log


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


def _why_left_out(result: FinalResult, name: str, uses: int, has_page: bool) -> str:
    if result.withheld:
        return result.withheld
    if not name:
        return "the download gives no place for it"
    if uses > 1:  # a page holds one student's own deductions
        return "the whole group would see it"
    return "" if has_page else "the page is gone (run `grader report`)"


def _name_in_zip(form: FeedbackFormat, result: FinalResult) -> str:
    label = result.hand_in.label
    if re.search(r"[/\\\0]", label) or not label.strip("."):
        return ""
    return form.name_in_zip(result.identity, result.hand_in)
