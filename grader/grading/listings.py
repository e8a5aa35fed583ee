"""Highlighted code, kept from the worker that coloured it until a staff page needs it.

A page with a name or a review on it is rendered by the supervisor, on one core, and colouring
would be most of that work.
"""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from grader import __version__
from grader.grading.store import Store

if TYPE_CHECKING:
    from grader.report.html.code_view import Listing


def keep_listing(store: Store, sources: Mapping[str, str], listing: "Listing") -> None:
    if listing:
        store.keep(_name(sources), listing)


def kept_listing(store: Store, sources: Mapping[str, str]) -> "Listing | None":
    return store.kept(_name(sources), dict[str, list[str]])


def _name(sources: Mapping[str, str]) -> str:
    """By the code itself, which a group shares and a resubmission changes."""
    digest = hashlib.sha256(msgspec.json.encode([__version__, sources])).hexdigest()
    return f"listings/{digest[:32]}.json"
