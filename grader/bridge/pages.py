"""Find the few containers, among thousands, that may have changed.

Small containers lie close together, so whole pages of memory are compared with copies. Only where
a page differs are the containers on it compared, each by its own bytes.
"""

from collections.abc import Hashable, Iterable
from itertools import compress
from operator import itemgetter, ne, not_
from typing import Any, Generic, TypeVar

from grader.bridge import memory

Owner = TypeVar("Owner", bound=Hashable)

PAGE = 4096  # no system maps less, so all of a page can be read if any of it can
LARGE = 1024
UNSEEN = b""


class Page(Generic[Owner]):
    __slots__ = ("copies", "cut", "places")

    def __init__(self) -> None:
        self.places: dict[Owner, slice] = {}
        self.copies: dict[Owner, bytes] = {}
        self.cut: Any = None  # takes all the places out of a page at once

    def changed(self, content: bytes) -> Iterable[Owner]:
        # With the extra slice it gives a tuple even for one place.
        self.cut = self.cut or itemgetter(*self.places.values(), slice(0))
        pieces = self.cut(content)
        if pieces == (*self.copies.values(), b""):
            return ()
        return compress(self.copies, map(ne, pieces, self.copies.values()))


class Regions(Generic[Owner]):
    """Stretches of memory, each with a copy."""

    def __init__(self) -> None:
        self.views: dict[Any, memoryview] = {}
        self.copies: dict[Any, bytes] = {}

    def add(self, owner: Owner, span: memory.Span) -> None:
        self.views[owner] = memory.view(span)
        self.copies[owner] = bytes(self.views[owner])

    def remove(self, owner: Owner, span: memory.Span) -> None:
        del self.views[owner], self.copies[owner]

    def changed(self) -> list[Any]:
        same = map(bytes.startswith, self.copies.values(), self.views.values())
        return list(compress(self.copies, map(not_, same)))


class Pages(Regions[Owner]):
    """Small stretches, grouped by page. A page's copy dates from when none of them differed."""

    def __init__(self) -> None:
        super().__init__()
        self._pages: dict[int, Page[Owner]] = {}

    def add(self, owner: Owner, span: memory.Span) -> None:
        start, end = span
        for first in range(start - start % PAGE, end, PAGE):
            if (page := self._pages.get(first)) is None:
                page = self._pages[first] = Page()
                self.views[first] = memory.view((first, first + PAGE))
            place = page.places[owner] = slice(start - first if start > first else 0, end - first)
            page.copies[owner] = self.views[first][place].tobytes()
            page.cut = None
            self.copies[first] = UNSEEN

    def remove(self, owner: Owner, span: memory.Span) -> None:
        start, end = span
        for first in range(start - start % PAGE, end, PAGE):
            page = self._pages[first]
            del page.places[owner], page.copies[owner]
            page.cut = None
            if not page.places:  # it may go back to the system now
                del self._pages[first], self.views[first], self.copies[first]

    def changed(self) -> list[Owner]:
        owners: list[Owner] = []
        for first in super().changed():
            content = self.copies[first] = self.views[first].tobytes()
            owners += self._pages[first].changed(content)
        return owners


class Watch(Generic[Owner]):
    """Call `add` and `take_changed` only while `memory.Access.is_safe`."""

    def __init__(self) -> None:
        self._heads: Pages[Owner] = Pages()
        self._small: Pages[Owner] = Pages()
        self._large: Regions[Owner] = Regions()
        self._layouts: dict[Owner, memory.Layout] = {}

    def __len__(self) -> int:
        return len(self._layouts)

    def add(self, owner: Owner, layout: memory.Layout) -> None:
        self._layouts[owner] = layout
        for regions, span in self._spans(layout):
            regions.add(owner, span)

    def discard(self, owner: Owner) -> None:
        if layout := self._layouts.pop(owner, None):
            for regions, span in self._spans(layout):
                regions.remove(owner, span)

    def take_changed(self) -> list[Owner]:
        """Those whose memory differs, which are then watched no longer."""
        changed = []
        # In this order: where a head differs, the body may have been freed and must not be read.
        for regions in (self._heads, self._small, self._large):
            for owner in regions.changed():
                self.discard(owner)
                changed.append(owner)
        return changed

    def take_all(self) -> list[Owner]:
        owners = list(self._layouts)
        for owner in owners:
            self.discard(owner)
        return owners

    def _spans(self, layout: memory.Layout) -> list[tuple[Regions[Owner], memory.Span]]:
        head, header, body, _ = layout
        start, end = header[0] or body[0], body[1]
        spans: list[tuple[Regions[Owner], memory.Span]] = [(self._heads, head)]
        if end - start > LARGE:
            spans.append((self._large, body))
            start, end = header
        if end > start:
            spans.append((self._small, (start, end)))
        return spans
