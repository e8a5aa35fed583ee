"""Pieces of messages, and text that is safe to show. The sandbox imports this file."""

import re
from collections.abc import Callable, Iterable

_UNUSUAL = re.compile(r"[^\t\n -~]")
JOINERS = "\u200c\u200d"
_FIRST_JOINING_SCRIPT = "\u0600"  # Arabic


def natural_order(name: str) -> list[tuple[int, str]]:
    """A key that puts case2 before case10."""
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", name)
    return [(int(digits), "") if digits else (-1, text) for digits, text in parts]


def listed(words: Iterable[str], limit: int = 8, joined_by: str = "and") -> str:
    """Join words as a sentence does: "a, b and c", or "a, b and 7 more"."""
    items = list(words)
    if len(items) > limit:
        items[limit - 1 :] = [f"{len(items) - limit + 1} more"]
    return f" {joined_by} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def near_miss(
    word: str,
    choices: Iterable[str],
    cutoff: float = 0.7,
    fold: Callable[[str], str] = str.casefold,
) -> str:
    """The choice that `word` most likely stands for, or "" if none is close."""
    from difflib import get_close_matches

    by_folded = {fold(choice): choice for choice in choices}
    closest = get_close_matches(fold(word), by_folded, n=1, cutoff=cutoff)
    return by_folded[closest[0]] if closest else ""


def did_you_mean(
    word: str, choices: Iterable[str], otherwise: str = "", show: Callable[[str], str] = repr
) -> str:
    """Suggest the choice that is closest to `word`. If none is close, say `otherwise`."""
    guess = near_miss(word, choices)
    return suggestion(show(guess)) if guess else otherwise


def suggestion(name: str) -> str:
    return f"Did you mean {name}?"


def printable(text: str) -> str:
    """Spell out whatever a terminal or page would obey or hide: ESC becomes `\\x1b`.

    That covers control characters, direction overrides, invisible characters and lone surrogates.
    Line ends and tabs stay, and so do joiners that are part of a word.
    """
    return text if text.isprintable() else _UNUSUAL.sub(_spell_out, text)


def _spell_out(match: re.Match[str]) -> str:
    character = match[0]
    stays = character.isprintable() or is_joiner_in_word(match.string, match.start())
    return character if stays else ascii(character)[1:-1]


def is_joiner_in_word(text: str, index: int) -> bool:
    """Persian, Indic scripts and emoji are spelt with joiners. After a Latin letter, one hides."""
    if text[index] not in JOINERS or index == 0 or text[index - 1] < _FIRST_JOINING_SCRIPT:
        return False
    from unicodedata import category, name

    before = text[index - 1]
    return category(before)[0] in "LMNS" and not name(before, "").startswith(("LATIN", "GREEK"))


def one_line(text: str) -> str:
    """Like `printable`, for a name or a cell, where a line end could forge the next row."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, limit: int) -> str:
    """Drop the middle of a long text, and say so."""
    if len(text) <= limit + 40:
        return text
    half = limit // 2
    return f"{text[:half]} [{len(text) - 2 * half:,} characters left out] {text[-half:]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


def plural(noun: str, number: float) -> str:
    return noun if number == 1 else f"{noun}s"


def some_of(names: list[str], limit: int) -> str:
    """List the first few names and count the rest."""
    shown = [one_line(name) for name in names[:limit]]
    if len(names) > 1 and any("," in name for name in shown):  # or nobody could tell them apart
        shown = [f'"{name}"' for name in shown]
    listed = ", ".join(shown)
    return listed if len(names) <= limit else f"{listed} and {len(names) - limit:,} more"
