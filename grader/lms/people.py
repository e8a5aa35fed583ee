"""Find people by an id or a name, however each source spells them.

Work is matched to a roster, results to a gradebook and partners to each other by these keys. How
sure a match must be is for each of those to say.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from grader.results import Identity
from grader.text.notebook_names import SUFFIX as NOTEBOOK

T = TypeVar("T")
Key = tuple[str, str]  # a field of `Identity` or the like, and its value as it is compared
ID_FIELDS = ("lms_id", "number", "email", "login")


class PeopleIndex(Generic[T]):
    def __init__(self, people: Iterable[tuple[T, Iterable[Key]]]) -> None:
        self._people: list[T] = []
        self._positions: dict[Key, list[int]] = defaultdict(list)
        for position, (person, keys) in enumerate(people):
            self._people.append(person)
            for key in keys:
                self._positions[key].append(position)

    def find(self, *keys: Key) -> list[T]:
        """All who have any of the keys, in their first order. An empty value fits nobody."""
        found = {position for key in keys if key[1] for position in self._positions.get(key, ())}
        return [self._people[position] for position in sorted(found)]


def identity_keys(who: Identity) -> set[Key]:
    keys = {(field, id_key(getattr(who, field))) for field in ID_FIELDS}
    keys |= {("mailbox", mailbox(one)) for one in (who.email, who.login) if "@" in one}
    forms = name_forms(who.name)
    if who.name and (login := squashed(who.login)):  # some sites show it as part of the name
        forms += [joined for form in forms[1:] for joined in (login + form, form + login)]
    return keys | {("name", form) for form in forms}


def id_key(text: str) -> str:
    """Equal in any letter case, and after a spreadsheet dropped leading zeros or added ".0"."""
    key = unicodedata.normalize("NFKC", text).strip().lstrip("#'").casefold()
    key = key.removesuffix(NOTEBOOK)  # it stays in the id of a notebook that lies alone
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", key)
    return number[1] if number else key


def mailbox(address: str) -> str:
    return id_key(address.partition("@")[0])


def name_forms(name: str) -> list[str]:
    """Canvas squeezes "Quill, Mara" to "quillmara", and a list may have either name first."""
    words = name_words(name)
    return [sorted_name(name), *("".join(words[at:] + words[:at]) for at in range(len(words)))]


def sorted_name(name: str) -> str:
    return " ".join(sorted(name_words(name)))


def squashed(name: str) -> str:
    return "".join(name_words(name))


def name_words(name: str) -> list[str]:
    """In lower case, without accents or apostrophes."""
    unaccented = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W_]+", unaccented.casefold().removesuffix(NOTEBOOK))
