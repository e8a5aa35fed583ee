"""Write a student's id so that a spreadsheet keeps it, and recognise it again."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote, unquote

from grader.errors import InputError
from grader.text.wording import JOINERS, listed, near_miss, suggestion

# Whatever else begins with a letter stays text. These would become a date or a truth value.
_CONVERTED = re.compile(r"[^\W\d_]{3,9}[-. ]*\d{1,2}([-, ]+\d+)?|true|false|wahr|falsch", re.I)
_MONTH = re.compile(r"jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]|[a-z]+$", re.I)
_PLAIN = re.compile(r"[^\W\d_]([\w.@+~,' -]*\w)?")


def id_cell(student: str, encoding: str) -> str:
    """`0042` becomes `#0042`, which is neither a number nor a formula."""
    spelt = "".join(c if _can_stand(c, encoding) else quote(c, safe="") for c in student)
    is_converted = _CONVERTED.fullmatch(student) and _MONTH.match(student)
    if spelt == student and _PLAIN.fullmatch(student) and not is_converted:
        return student
    return "#" + re.sub(r" \Z", "%20", spelt)


def _can_stand(character: str, encoding: str) -> bool:
    return character not in "%;" and bool(character.encode(encoding, "ignore"))


class TypedIds:
    def __init__(self, students: Iterable[str]) -> None:
        self._students: dict[str, set[str]] = defaultdict(set)
        for student in students:
            self._students[_folded(student)].add(student)

    def find(self, cell: str) -> str | None:
        spellings = [unquote(cell[1:])] if cell.startswith("#") else []
        for spelling in (*spellings, cell, cell.removeprefix("'")):
            found = self._students.get(_folded(spelling), set())
            if spelling in found:
                return spelling
            if len(found) == 1:
                return next(iter(found))
        return None

    def require(self, cell: str) -> str:
        if student := self.find(cell):
            return student
        if not cell:
            raise InputError("`id` is empty. Copy it from the student's own row.")
        known = [student for alike in self._students.values() for student in alike]
        guesses = [one for one in known if one.lstrip("0") == cell] or [near_miss(cell, known)]
        cells = [id_cell(guess, "utf-8") for guess in guesses if guess]
        remedy = suggestion(listed(cells)) if cells else "Copy it from the student's row."
        raise InputError(f"no student has the id {cell!r}. {remedy}")


def _folded(text: str) -> str:
    for joiner in JOINERS:  # an older sheet has them spelled out
        text = text.replace(quote(joiner), joiner)
    return unicodedata.normalize("NFKC", text).casefold()
