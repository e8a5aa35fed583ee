"""Pieces of the messages about files and settings."""

from collections.abc import Iterable


def listed(words: Iterable[str], limit: int = 8) -> str:
    """Join words as a sentence does: "a, b and c", or "a, b and 7 more"."""
    items = list(words)
    if len(items) > limit:
        items[limit - 1 :] = [f"{len(items) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def near_miss(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str:
    """The choice that `word` most likely stands for, or "" if none is close."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    closest = get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[closest[0]] if closest else ""
