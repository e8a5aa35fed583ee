"""Give a table from Moodle its English headers, by Moodle's own words or by the table's shape."""

import re
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from grader.errors import InputError
from grader.lms.columns import EMAIL, LOGIN, NAME, NUMBER
from grader.lms.languages import by_language, plain, words_of
from grader.lms.times import holds_a_time
from grader.text.decoding import decode
from grader.text.numbers import read_number
from grader.text.tables import SEPARATORS, Table, header_key, parse_table

# By Moodle's names for the strings. Where one word has two meanings, the first is taken.
_OF_PEOPLE = ("fullname", "firstname", "lastname", "email", "idnumber", "username")
_ONLY_IN_WORKSHEETS = ("maxgrade", "gradecanbechanged", "lastmodifiedsubmission")
_OF_WORKSHEETS = ("recordid", "status", "submissionteam", "grade", "scale", *_ONLY_IN_WORKSHEETS)

Places = dict[str, int]  # the column of each string


def parse_translated(path: Path, data: bytes, headers: Collection[str]) -> Table:
    """Like `parse_table`, for a table that may be Moodle's in any language."""
    known = [*headers, *(word for words in _headers().values() for word in words)]
    try:
        return parse_table(path, data, known)
    except InputError:
        first_line = decode(data).text.partition("\n")[0]
        table = _if_table(path, data, re.split(f"[{SEPARATORS}]", first_line))
        if table and _by_shape(table):
            return table
        raise


def in_english(table: Table) -> Table:
    english = by_language("moodle")["en"]
    names = {at: english[string][0] for string, at in _places(table).items()}
    return table._replace(header=[names.get(at, cell) for at, cell in enumerate(table.header)])


def is_worksheet(table: Table) -> bool:
    return not _places(table).keys().isdisjoint(_ONLY_IN_WORKSHEETS)


def _if_table(path: Path, data: bytes, headers: list[str]) -> Table | None:
    try:
        return parse_table(path, data, headers)
    except InputError:
        return None


def _places(table: Table) -> Places:
    keys = [_key(cell) for cell in table.header]
    found = [_by_words(keys, words) for words in _headers().values()]
    places = max(found, key=len)  # English, where no other fits better
    shape = _by_shape(table)
    if not shape and places.keys().isdisjoint(_ONLY_IN_WORKSHEETS):
        # Elsewhere "ID" is not a participant's number, and "Note" is no grade.
        people = {string: at for string, at in places.items() if string in _OF_PEOPLE}
        return people if len(people) > 1 else {}
    # A site may reword a string, and one that is not translated comes in English.
    for others in (found[0], shape):
        taken = set(places.values())
        places = {string: at for string, at in others.items() if at not in taken} | places
    return places


def _by_words(keys: list[str], words: dict[str, list[str]]) -> Places:
    places: Places = {}
    meanings = [words.get(key, []) for key in keys]
    has_last_name = ["lastname"] in meanings
    for at, strings in enumerate(meanings):
        if has_last_name and "firstname" in strings:  # in Italian, "Nome" is the full name too
            places.setdefault("firstname", at)
        elif strings:
            places.setdefault(strings[0], at)
    return places


@cache
def _headers() -> dict[str, dict[str, list[str]]]:
    """By language and by header, the strings that it may be."""
    languages: dict[str, dict[str, list[str]]] = {}
    for language, words in by_language("moodle").items():
        meanings = languages[language] = {}
        for string in (*_OF_PEOPLE, *_OF_WORKSHEETS):
            for word in words.get(string, ()):
                meanings.setdefault(_key(word), []).append(string)
                meanings.setdefault(word, [])  # as `parse_table` needs it
    return languages


def _key(header: str) -> str:
    return header_key(plain(header))


def _by_shape(table: Table) -> Places:
    """A worksheet's columns come in one order, whatever they are called. Empty for any other.

    The participant, who they are, the status, the group, the grade, its maximum, the workflow's
    state, whether it can be changed, and the times of the submission and of the grade.
    """
    columns = [[row.cell(at) for row in table.rows] for at in range(len(table.header))]

    def where(fits: Callable[[list[str]], bool], start: int, stop: int = len(columns)) -> list[int]:
        return [at for at in range(start, min(stop, len(columns))) if fits(columns[at])]

    if not table.rows or not _are_participants(columns[0]):
        return {}
    if table.column(*LOGIN, *NUMBER, *EMAIL, *NAME) == 0:  # ids such as s1001, in another list
        return {}
    for maximum in where(_are_one_maximum, 3):
        grade, times = maximum - 1, where(_are_times, maximum + 2)
        are_grades = all(not cell or read_number(cell) is not None for cell in columns[grade])
        if not are_grades or not times or times[0] > maximum + 3:
            continue
        answers = set(columns[times[0] - 1])  # yes and no
        if len(answers) > 2 or not all(map(words_of, answers)):
            continue
        places = {"recordid": 0, "grade": grade, "maxgrade": maximum}
        places["gradecanbechanged"] = times[0] - 1
        if times[1:]:  # one alone is the time of the grade
            places["lastmodifiedsubmission"] = times[0]
        emails = where(lambda cells: any("@" in cell for cell in cells), 1, grade)
        if emails:
            places["email"] = emails[0]
        # Blind marking leaves out who they are, so that the status comes second.
        is_named = bool(emails) or (grade > 2 and 2 * len(set(columns[1])) > len(table.rows))
        if is_named:
            places["fullname"] = 1
        after_person = emails[0] + 1 if emails else 1 + is_named
        dated = where(lambda cells: any(map(holds_a_time, cells)), 1, grade)
        places["status"] = status = dated[0] if dated else min(after_person, grade - 1)
        if status + 1 < grade:
            places["submissionteam"] = status + 1
        return places
    return {}


def _are_participants(cells: list[str]) -> bool:
    found = [re.fullmatch(r"(\D{2,})\d+", cell) for cell in cells]
    return all(found) and len({one[1] for one in found if one}) == 1


def _are_one_maximum(cells: list[str]) -> bool:
    return len(set(cells)) == 1 and bool(read_number(cells[0]))


def _are_times(cells: list[str]) -> bool:
    return all(cell == "-" or (len(cell) < 80 and holds_a_time(cell)) for cell in cells)
