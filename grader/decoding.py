"""Turn a text file's bytes into text, however an editor saved it."""

import codecs
from typing import NamedTuple


class Decoded(NamedTuple):
    text: str  # with "\n" line ends and no byte-order mark
    repairs: tuple[str, ...]  # what differed from plain UTF-8, such as "UTF-16"


def decode(data: bytes) -> Decoded:
    repairs = []
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
        repairs.append("UTF-16")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
            repairs.append("Windows-1252")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), tuple(repairs))
