"""A page's one script, with the hash by which its policy allows that and no other."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup


class Script(NamedTuple):
    text: Markup
    digest: str


@cache
def script(name: str) -> Script:
    text = (Path(__file__).with_name("templates") / name).read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Script(Markup(text), f"sha256-{digest}")
