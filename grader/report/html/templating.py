"""The Jinja environment, in which every value is literal text unless it is `Markup`."""

import base64
import contextlib
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup

from grader.text import numbers, wording

_TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_TEXT = 20_000


def template(name: str) -> Template:
    return _environment().get_template(name)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Kept beside the templates where that can be written to, as Python keeps its bytecode.

    Compiling them is a fifth of the time that a small class takes.
    """

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change in itself or in the options below.
        stamps = [Path(file).stat().st_mtime_ns for file in (__file__, jinja2.__file__)]
        super().__init__(str(_TEMPLATES / "__pycache__"), "%s.{}.{}.jinja".format(*stamps))

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=_literal,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
    )
    environment.globals.update(
        stylesheet=_stylesheet,
        script=None,
        address=_address,
        anchor=anchor,
        counted=wording.counted,
        out_of=numbers.out_of,
        points=numbers.points,
        share=numbers.share,
        some_of=wording.some_of,
    )
    return environment


def _address(student: str, folder: str = "students") -> str:
    try:
        name = student.encode(errors="surrogateescape")  # a file name need not be UTF-8
    except UnicodeEncodeError:
        name = student.encode(errors="surrogatepass")
    return f"{folder}/{quote(name, safe='')}.html"


def anchor(text: str) -> str:
    """Text as a word that an id and an address can both hold. No two texts give the same."""
    return re.sub(r"[^A-Za-z0-9._-]", lambda odd: f"~{ord(odd[0]):x}~", text)


def _literal(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return wording.printable(wording.shorten(value, _LONGEST_TEXT))
    return value


@cache
def _stylesheet(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


class Script(NamedTuple):
    """A page's one script, with the hash by which its policy allows that and no other."""

    text: Markup
    digest: str


@cache
def script(name: str, *more: str) -> Script:
    text = "".join((_TEMPLATES / file).read_text("utf-8") for file in (name, *more))
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Script(Markup(text), f"sha256-{digest}")
