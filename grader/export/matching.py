"""Find each result's row in a gradebook, by the surest key that both have. Nothing is guessed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.export.results import FinalResult, Results
from grader.lms.gradebook import Gradebook, GradebookRow
from grader.lms.model import Lms
from grader.lms.people import (
    Key,
    PeopleIndex,
    id_key,
    identity_keys,
    mailbox,
    name_words,
    sorted_name,
    squashed,
)
from grader.results import Identity
from grader.text.wording import listed

_KINDS = {"lms_id": "LMS id", "number": "student number", "login": "login", "email": "email"}


class RowMatches(NamedTuple):
    matched: list[tuple[GradebookRow, FinalResult]]
    unmatched: list[tuple[FinalResult, str]]  # each with the reason
    empty: list[GradebookRow]  # rows for which there is no result


def match_rows(results: Results, book: Gradebook) -> RowMatches:
    index = PeopleIndex((student, identity_keys(student.identity)) for student in book.rows)
    claims: dict[int, list[FinalResult]] = defaultdict(list)
    unmatched = []
    for result in results.submissions:
        found = _find(result, results.lms, book.lms, index)
        if isinstance(found, GradebookRow):
            claims[found.row.line].append(result)
        else:
            unmatched.append((result, found))
    matched, empty = [], []
    for student in book.rows:
        claimed = claims[student.row.line]
        rivals = [one for one in claimed if one.status != "missing"] or claimed[:1]
        if len(rivals) == 1:
            matched.append((student, rivals[0]))
            continue
        empty.append(student)
        for rival in rivals:
            unmatched.append(
                (rival, f"{listed(one.id for one in rivals)} each fit {student.shown}")
            )
    return RowMatches(matched, unmatched, empty)


def _find(
    result: FinalResult, source: Lms, lms: Lms, index: PeopleIndex[GradebookRow]
) -> GradebookRow | str:
    """The one row that fits, or else why there is none."""
    # One system's ids mean nothing in another, and an id made from a download is no key.
    who = result.identity
    if source is not lms and not source.ids_are_folder_names:
        who = replace(who, lms_id="")
    for keys in _searches(who, result.id if source.ids_are_folder_names else ""):
        if not (rows := index.find(*keys)):
            continue
        kind = keys[0][0]
        if keys == [("login", id_key(who.number))]:
            who = replace(who, number="")
        agreeing = [student for student in rows if not _conflict(who, student.identity, kind)]
        if (
            kind == "lms_id"
            and lms.groups_have_own_numbers
            and _share_no_name(who, rows[0].identity)
        ):
            return f"has the number of {rows[0].shown}, but another name. Is it a group?"
        if len(agreeing) == 1:
            return agreeing[0]
        if agreeing:
            return "fits more than one row: " + "; ".join(student.shown for student in agreeing[:5])
        return f"is like {rows[0].shown}, but the {_conflict(who, rows[0].identity, kind)} differs"
    return "has no row"


def _searches(who: Identity, folder: str) -> Iterator[list[Key]]:
    """The keys to try, the surest first."""
    for kind in _KINDS:
        yield [(kind, id_key(getattr(who, kind)))]
    login, email = id_key(who.login), id_key(who.email)
    yield [("email", login), ("login", email)]
    if not id_key(who.number).isdecimal():  # in a folder's name, ab12345 may be either
        yield [("login", id_key(who.number))]
    yield [(kind, id_key(folder)) for kind in _KINDS]
    yield [("mailbox", login), ("mailbox", id_key(folder)), ("login", mailbox(email))]
    for name in (who.name, folder):
        yield [("name", sorted_name(name)), ("name", squashed(name))]


def _conflict(ours: Identity, theirs: Identity, matched_by: str) -> str:
    """A surer key which shows that these are two people, such as namesakes."""
    surer = {"lms_id": 0, "number": 1, "name": 4, "mailbox": 4}.get(matched_by, 2)
    for kind in list(_KINDS)[:surer]:
        one, other = id_key(getattr(ours, kind)), id_key(getattr(theirs, kind))
        # A login may be written with its domain or without.
        if one and other and one not in _forms(other) and other not in _forms(one):
            return _KINDS[kind]
    return ""


def _share_no_name(ours: Identity, theirs: Identity) -> bool:
    """Whether the names share no word, as when a group has the number of some student."""
    one, other = ({w for w in name_words(who.name) if not w.isdecimal()} for who in (ours, theirs))
    return bool(one and other) and one.isdisjoint(other)


def _forms(key: str) -> tuple[str, str]:
    return key, key.partition("@")[0]
