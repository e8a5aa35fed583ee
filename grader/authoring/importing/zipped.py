"""Look into a zip that is one of a source's files."""

from grader.intake.contents import Contents
from grader.intake.limits import MAX_ZIP_INDEX_BYTES, Refusal
from grader.intake.zips import Zip
from grader.text.files import Files


def zipped_files(data: bytes, ending: str) -> Files:
    """Those whose names end so. Empty if it is no zip, or is over a submission's limits."""
    contents = Contents()
    try:
        listing = Zip(data, "the zip", MAX_ZIP_INDEX_BYTES).files()
        contents.add(one for one in listing if "/".join(one.parts).endswith(ending))
    except Refusal:
        return {}
    return {"/".join(parts): text for parts, text, obstacle in contents.files if not obstacle}
