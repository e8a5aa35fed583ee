"""Turn a text file's bytes into text, however an editor saved it."""

import codecs
import re
from typing import NamedTuple

_COOKIE = re.compile(r"coding[:=][ \t]*([-\w.]+)", re.ASCII)
# Python looks for a cookie in comments on the first two lines, before any code.
_COOKIE_LINES = re.compile(r"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n|\Z)){0,2}")
_MARKS = (  # UTF-32 first: its little-endian mark begins with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32-be", "UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "UTF-16"),
    (codecs.BOM_UTF8, "utf-8", "a byte-order mark"),
)
_ASCII_SAMPLE = "# +-~{ \\u0041\n"


class Encoding(NamedTuple):
    codec: str
    bom: bytes = b""
    shown: str = ""  # what a person is told of it; nothing for plain UTF-8


class Decoded(NamedTuple):
    text: str  # with "\n" line ends and no byte-order mark
    repairs: tuple[str, ...]  # what differed from plain UTF-8, such as "UTF-16"


def decode(data: bytes, declared: str = "") -> Decoded:
    """Decode any bytes. `declared` is tried only for what is neither UTF-8 nor UTF-16."""
    encoding = encoding_of(data, declared)
    text = data[len(encoding.bom) :].decode(encoding.codec, "replace")
    repairs = [encoding.shown] if encoding.shown else []
    if "\r" in text:
        repairs.append("Windows line ends" if "\r\n" in text else "old Mac line ends")
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # Ctrl-Z, the DOS end-of-file mark
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), tuple(repairs))


def decode_source(data: bytes) -> Decoded:
    """Decode Python source into text that means the same once it is saved as UTF-8."""
    cookie = _COOKIE.search(_cookie_lines(data[:1000].decode("latin-1")))
    text, repairs = decode(data, cookie[1] if cookie else "")
    head = _cookie_lines(text)
    disabled = _COOKIE.sub(_disable, head)
    if disabled != head:
        repairs += ("a coding line for another encoding",)
    return Decoded(disabled + text[len(head) :], repairs)


def encoding_of(data: bytes, declared: str = "") -> Encoding:
    for mark, codec, shown in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark, shown)
    if unmarked := _unmarked_utf16(data):
        return Encoding(unmarked, shown="UTF-16")
    # Other encodings hardly ever form valid UTF-8, while editors often leave a stale cookie.
    if _try_decoding(data, "utf-8") is not None:
        return Encoding("utf-8")
    if declared and _extends_ascii(declared) and _try_decoding(data, declared):
        return Encoding(declared, shown=declared)
    return Encoding("cp1252", shown="Windows-1252")


def _unmarked_utf16(data: bytes) -> str:
    """In UTF-16, ASCII has a zero in every other byte, always on the same side."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) * 6 <= len(data) or min(even, odd) * 8 > max(even, odd):
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"


def _try_decoding(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return None


def _extends_ascii(encoding: str) -> bool:
    """False for unknown codecs and for those, like unicode_escape, that rewrite plain text."""
    return _try_decoding(_ASCII_SAMPLE.encode(), encoding) == _ASCII_SAMPLE


def _cookie_lines(text: str) -> str:
    head = _COOKIE_LINES.match(text)
    return head[0] if head else ""


def _disable(cookie: re.Match[str]) -> str:
    if cookie[1].lower() in ("utf-8", "utf8", "utf_8"):
        return cookie[0]
    # Python ignores "Coding", and the line keeps its length, so style findings do not change.
    return cookie[0].replace("coding", "Coding")
