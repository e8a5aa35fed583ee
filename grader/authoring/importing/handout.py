"""Bring the pictures that the handout shows, and name whatever else it links to."""

import posixpath
import re
from urllib.parse import unquote

from grader.authoring.importing.data import OUR_FOLDERS
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.text.decoding import decode
from grader.text.wording import listed

HANDOUT = "handout.md"
_SHOWN = re.compile(r"!\[[^\]\[]*\]\(([^)\s]+)")  # the links that a kit follows
_LINK = re.compile(
    r"""(?m)\]\(<([^<>\n]+)>|\]\(([^()\s]+)|^ *\[[^\]\n]+\]: *(\S+)|(?:src|href)=["']([^"'\n]+)"""
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp")


def add_linked_files(draft: Draft, source: Source) -> None:
    """Pages are only named, since one may hold answers."""
    if HANDOUT not in draft.written:
        return
    text = decode(draft.written[HANDOUT]).text
    pictures = {posixpath.normpath(link) for link in _SHOWN.findall(text)}
    links = (unquote(re.split("[#?]", "".join(found))[0]) for found in _LINK.findall(text))
    in_kit = {*draft.files, *draft.optional_files, *draft.data, *draft.provided, *draft.stubs}
    known = [*source.files, *source.unread]
    lacking = []
    for path in dict.fromkeys(posixpath.normpath(link).lstrip("/") for link in links if link):
        is_free = path.partition("/")[0] not in OUR_FOLDERS and path.lower().endswith(_PICTURES)
        if is_free and path in pictures and path in source.files:
            draft.written.setdefault(path, source.files[path])
        elif path not in in_kit and any(f"{one}/".startswith(f"{path}/") for one in known):
            lacking.append(path)
    if lacking:
        draft.notes.append(
            f"{HANDOUT} links to {listed(lacking)}, which a kit will not have there. If students "
            "are to have that, copy it to the same path in starter/."
        )
