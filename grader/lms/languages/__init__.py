"""The words that an LMS writes in its user's language."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from grader.text.toml import read_toml

Words = dict[str, list[str]]


@cache
def by_language(topic: str) -> dict[str, Words]:
    """`topic` names one of the files here."""
    return read_toml(Path(__file__).with_name(f"{topic}.toml"))


def plain(text: str) -> str:
    """In lower case and without accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", plain(text))
