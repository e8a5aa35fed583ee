"""Find each result's row in a gradebook, by the surest key that both have. Nothing is guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.export.gradebook import Gradebook, Seat
from grader.export.records import Record, Results
from grader.results import Identity
from grader.text.wording import listed

Key = tuple[str, str]  # a kind and a value
_KINDS = {"lms_id": "LMS id", "number": "student number", "login": "login", "email": "email"}


class Seating(NamedTuple):
    matched: list[tuple[Seat, Record]]
    unmatched: list[tuple[Record, str]]  # each with the reason
    empty: list[Seat]  # rows for which there is no result


def seat_results(results: Results, book: Gradebook) -> Seating:
    index: dict[Key, dict[int, Seat]] = defaultdict(dict)
    for seat in book.seats:
        for key in _row_keys(seat.identity):
            index[key][seat.row.line] = seat
    claims: dict[int, list[Record]] = defaultdict(list)
    unmatched = []
    for record in results.submissions:
        found = _find(record, results.lms, book.lms, index)
        if isinstance(found, Seat):
            claims[found.row.line].append(record)
        else:
            unmatched.append((record, found))
    matched, empty = [], []
    for seat in book.seats:
        claimed = claims[seat.row.line]
        rivals = [one for one in claimed if one.status != "missing"] or claimed[:1]
        if len(rivals) == 1:
            matched.append((seat, rivals[0]))
            continue
        empty.append(seat)
        for rival in rivals:
            unmatched.append((rival, f"{listed(one.id for one in rivals)} each fit {seat.shown}"))
    return Seating(matched, unmatched, empty)


def _find(record: Record, source: str, lms: str, index: dict[Key, dict[int, Seat]]) -> Seat | str:
    """The one row that fits, or else why there is none."""
    # One system's ids mean nothing in another, and an id made from a download is no key.
    who = record.identity if source in ("", lms) else replace(record.identity, lms_id="")
    for keys in _searches(who, "" if source else record.id):
        fitting = {line: seat for key in keys for line, seat in index.get(key, {}).items()}
        if not fitting:
            continue
        seats = [fitting[line] for line in sorted(fitting)]
        kind = keys[0][0]
        agreeing = [seat for seat in seats if not _conflict(who, seat.identity, kind)]
        if kind == "lms_id" and lms == "Moodle" and _are_strangers(who, seats[0].identity):
            return f"has the number of {seats[0].shown}, but another name. Is it a group?"
        if len(agreeing) == 1:
            return agreeing[0]
        if agreeing:
            return "fits more than one row: " + "; ".join(seat.shown for seat in agreeing[:5])
        return (
            f"is like {seats[0].shown}, but the {_conflict(who, seats[0].identity, kind)} differs"
        )
    return "has no row"


def _searches(who: Identity, folder: str) -> Iterator[list[Key]]:
    """The keys to try, the surest first."""
    for kind in _KINDS:
        yield [(kind, _plain(getattr(who, kind)))]
    login, email = _plain(who.login), _plain(who.email)
    yield [("email", login), ("login", email)]
    yield [(kind, _plain(folder)) for kind in _KINDS]
    yield [("mailbox", login), ("mailbox", _plain(folder)), ("login", email.partition("@")[0])]
    for name in (who.name, folder):
        yield [("name", " ".join(sorted(_words(name)))), ("name", "".join(_words(name)))]


def _row_keys(who: Identity) -> set[Key]:
    keys = {(kind, _plain(getattr(who, kind))) for kind in _KINDS}
    addresses = [_plain(one) for one in (who.email, who.login) if "@" in one]
    keys |= {("mailbox", address.partition("@")[0]) for address in addresses}
    words = _words(who.name)
    keys.add(("name", " ".join(sorted(words))))
    # Canvas squeezes "Quill, Mara" to "quillmara", and a row may have either name first.
    keys |= {("name", "".join(words[turn:] + words[:turn])) for turn in range(len(words))}
    return {key for key in keys if key[1]}


def _conflict(ours: Identity, theirs: Identity, matched_by: str) -> str:
    """A surer key which shows that these are two people, such as namesakes."""
    surer = {"lms_id": 0, "number": 1, "name": 4, "mailbox": 4}.get(matched_by, 2)
    for kind in list(_KINDS)[:surer]:
        one, other = _plain(getattr(ours, kind)), _plain(getattr(theirs, kind))
        # A login may be written with its domain or without.
        if one and other and one != other.partition("@")[0] and other not in _forms(one):
            return _KINDS[kind]
    return ""


def _are_strangers(ours: Identity, theirs: Identity) -> bool:
    """Moodle numbers groups and participants apart, so the same number can be either."""
    one, other = ({w for w in _words(who.name) if not w.isdecimal()} for who in (ours, theirs))
    return bool(one and other) and one.isdisjoint(other)


def _forms(key: str) -> tuple[str, str]:
    return key, key.partition("@")[0]


def _plain(key: str) -> str:
    """A spreadsheet drops a number's leading zeros, and may add ".0"."""
    key = unicodedata.normalize("NFKC", key).strip().lstrip("#'").casefold()
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", key)
    return number[1] if number else key


def _words(name: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W_]+", unaccented.casefold())
