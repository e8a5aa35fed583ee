"""Notice a word processor's document where a plain text file was asked for."""

from pathlib import PurePosixPath

from grader.intake.contents import HandedFile
from grader.intake.names import Parts, folded, shown
from grader.results import Problem

PLAIN_TEXT = (".txt", ".md")
_WORD, _RICH_TEXT, _PDF = "a word processor's document", "a rich text (RTF) document", "a PDF"
_BY_CONTENT = {
    b"PK\x03\x04": _WORD,
    b"\xd0\xcf\x11\xe0": _WORD,
    b"{\\rtf": _RICH_TEXT,
    b"%PDF-": _PDF,
}
_BY_SUFFIX = {".rtf": _RICH_TEXT, ".pdf": _PDF} | dict.fromkeys(
    (".doc", ".docx", ".odt", ".pages"), _WORD
)


def disguised(file: HandedFile, target: Parts) -> Problem | None:
    """For a file that has the right name."""
    kinds = (kind for start, kind in _BY_CONTENT.items() if file.data.startswith(start))
    kind = next(kinds, "") if target[-1].endswith(PLAIN_TEXT) else ""
    return _problem(file, kind, target) if kind else None


def in_place_of(target: Parts, unused: list[HandedFile]) -> Problem | None:
    if not target[-1].endswith(PLAIN_TEXT):
        return None
    stem = folded(target[-1]).partition(".")[0]
    for file in unused:
        name = folded(file.parts[-1]).removesuffix(".txt")
        if name.partition(".")[0] == stem and (kind := _BY_SUFFIX.get(PurePosixPath(name).suffix)):
            return _problem(file, kind, target)
    return None


def _problem(file: HandedFile, kind: str, target: Parts) -> Problem:
    return Problem(
        cause="files",
        message=f"{shown(file.parts)} is {kind}, not plain text.",
        hint=f"Use Save As, choose plain text and call it {shown(target)}. Renaming is not enough.",
    )
