"""What a file's name says about it, and how to show a name safely."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable

from grader.text.wording import is_joiner_in_word

Parts = tuple[str, ...]  # a path, one folder or file name an item

FOLDER_PLACEHOLDER = ".gitkeep"  # stands for a folder that holds nothing else
# The first line of a file that a kit puts among the student's. Kits that are out rely on it.
SIGNPOST_MARK = b"# A signpost of the kit. It is never handed in or graded."
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".zipx")
ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
# Only these parts of a virtual environment are skipped: students do save their work inside one.
ENVIRONMENT_PARTS = ENVIRONMENT_MARKS | frozenset(
    {"bin", "dlls", "etc", "include", "lib", "lib64", "library", "man", "scripts", "share", "ssl"}
)
_LITTER = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "icon\r"})
_TOOL_FOLDERS = frozenset({"__pycache__", "node_modules", "site-packages", "dist-packages"})
_UPLOAD_SUFFIX = re.compile(
    r"(?<=.)-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.[^.-]+)*\Z)"
)
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def is_litter(name: str) -> bool:
    """Left by macOS or Windows."""
    return name.lower() in _LITTER or name.startswith("._")


def is_skipped(name: str) -> bool:
    """Litter, or left by a tool: never read, and never counted against a limit."""
    if name.startswith("."):
        return name != ".."
    return is_litter(name) or name.lower() in _TOOL_FOLDERS or name.endswith(".egg-info")


def is_signpost(name: str, data: bytes) -> bool:
    return name.endswith(".py") and data.startswith((SIGNPOST_MARK, BOM_UTF8 + SIGNPOST_MARK))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def has_notebooks_name(name: str) -> bool:
    """Browsers add .json or .txt to a download."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def without_upload_suffix(name: str) -> list[str]:
    """What the name may have been before Canvas made "hw.py" into "hw-1.py", once or more."""
    earlier = []
    while (plain := _UPLOAD_SUFFIX.sub("", name[:255], count=1)) != name[:255]:
        earlier.append(name := plain)
    return earlier


def shared_start(names: list[str]) -> str:
    first, last = min(names, default=""), max(names, default="")
    differences = (at for at, char in enumerate(first) if char != last[at])
    return first[: next(differences, None)]


def split_path(path: str) -> Parts:
    """Split at either kind of slash. As in unzip, an absolute path loses its root."""
    relative = re.sub(r"^[A-Za-z]:(?=[\\/])", "", path)
    return tuple(part for part in re.split(r"[\\/]", relative) if part not in ("", "."))


def folded(name: str) -> str:
    """Equal for names that Windows or macOS would take for the same file."""
    return unicodedata.normalize("NFC", name).casefold()


def printable(name: str) -> str:
    """Spell control characters and undecodable bytes as a URL does: %1B."""
    if name.isprintable():
        return name
    return "".join(
        _escaped(char)
        if unicodedata.category(char) in _UNPRINTABLE and not is_joiner_in_word(name, index)
        else char
        for index, char in enumerate(name)
    )


def shown(parts: Iterable[str]) -> str:
    """A path as messages give it."""
    path = printable("/".join(parts))
    return path if len(path) <= 200 else f"{path[:60]}...{path[-137:]}"


def _escaped(char: str) -> str:
    errors = "surrogateescape" if "\udc80" <= char <= "\udcff" else "surrogatepass"
    return "".join(f"%{byte:02X}" for byte in char.encode("utf-8", errors))
