"""Rebuild an untrusted SVG from an allowlist, so that it can be inlined in a page."""

import re
from functools import lru_cache
from html import escape
from typing import NamedTuple
from xml.parsers import expat

from markupsafe import Markup

from grader.text.wording import printable

_LARGEST = 1_000_000  # characters
_DEEPEST = 32
_ELEMENTS = re.compile(r"svg|g|title|desc|rect|circle|ellipse|line|poly(line|gon)|path|text|tspan")
_ATTRIBUTES = re.compile(
    r"[cdr]?[xy]|[xy][12]|r|d|points|width|height|viewBox|preserveAspectRatio|transform|rotate"
    r"|pathLength|textLength|lengthAdjust|color|opacity|paint-order|vector-effect|visibility"
    r"|fill(-opacity|-rule)?|stroke(-(width|opacity|linecap|linejoin|miterlimit|dash(array|offset)))?"
    r"|font-(family|size|style|weight)|text-(anchor|decoration)|(letter|word)-spacing"
    r"|(dominant|alignment)-baseline|baseline-shift|(shape|text)-rendering"
)
# Dropping these leaves the drawing as it was. Anything else unknown might not, so it is refused.
_NEEDLESS = re.compile(r"xmlns(:\w+)?|xml:\w+|version|id|class|role|focusable|(aria|data)-[\w-]+")
_FUNCTION = re.compile(r"\b(matrix|translate|scale|rotate|skew[XY]|rgba?|hsla?)\s*\(")
_PLAIN_VALUE = re.compile(r"[\w\s.,#%+')-]*", re.ASCII)


class Drawing(NamedTuple):
    markup: Markup
    width: int  # in CSS pixels, as its author meant it


def sanitise(svg: str) -> Drawing | None:
    """The drawing, or None unless it is well formed and made only of plain shapes and text."""
    if len(svg) > _LARGEST:
        return None
    builder = _Builder()
    parser = expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.text
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(svg, True)
    except (expat.ExpatError, ValueError):
        return None
    return Drawing(Markup("".join(builder.parts)), builder.width)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a DTD can define entities")


class _Builder:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.width = 0
        self._open: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1] if self._open else None
        # Inside title and desc a browser would go back to reading HTML.
        misplaced = parent in ("title", "desc") or (parent is None and name != "svg")
        if misplaced or not _ELEMENTS.fullmatch(name) or len(self._open) >= _DEEPEST:
            raise ValueError(name)
        if parent is None:
            self.width = _make_scalable(attributes)
        self._open.append(name)
        self.parts.append(f"<{name}{''.join(map(_attribute, attributes.items()))}>")

    def end(self, name: str) -> None:
        self.parts.append(f"</{self._open.pop()}>")

    def text(self, text: str) -> None:
        self.parts.append(escape(printable(text)))


@lru_cache(maxsize=1024)  # a drawing repeats a few attributes hundreds of times
def _attribute(item: tuple[str, str]) -> str:
    name, value = item
    if _ATTRIBUTES.fullmatch(name):
        if _PLAIN_VALUE.fullmatch(_FUNCTION.sub("", value) if "(" in value else value):
            return f' {name}="{value}"'
    elif _NEEDLESS.fullmatch(name):
        return ""
    raise ValueError(name)


def _make_scalable(root: dict[str, str]) -> int:
    """Leave the outer element's size to the page, and return the width that it asked for."""
    width, height = (root.pop(name, "").removesuffix("px") for name in ("width", "height"))
    box = root.setdefault("viewBox", f"0 0 {width} {height}")
    _, _, box_width, box_height = map(float, box.replace(",", " ").split())
    if not (0 < box_width < 1e6 and 0 < box_height < 100 * box_width):
        raise ValueError(box)
    return round(float(width) if re.fullmatch(r"[1-9]\d{0,4}(\.\d+)?", width) else box_width)
