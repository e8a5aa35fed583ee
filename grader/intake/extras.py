"""Place a student's helper modules and data files, and leave out what must have no effect."""

import re
from collections.abc import Iterable, Iterator

from grader.intake.contents import HandedFile
from grader.intake.matching import Candidate
from grader.intake.names import OTHER_ARCHIVES, Parts, folded

_SETTINGS = re.compile(
    r"(conftest|sitecustomize|usercustomize)\.py|pyproject\.toml|setup\.cfg|pyvenv\.cfg"
    r"|(tox|pytest)\.ini|pytest\.toml|pycodestyle|.*\._?pth"
)
_COMPILED_OR_PACKED = (".pyc", ".pyo", ".pyd", ".so", ".dll", ".dylib", ".exe", ".egg", ".whl")
_UNWRITABLE = re.compile(r'[<>:"|?*\\]|[ .]\Z')  # on one system or another
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 200, 600


def is_settings(name: str) -> bool:
    """Whether Python, pytest or pycodestyle would obey this file without being asked to."""
    return bool(_SETTINGS.fullmatch(name.lower()))


def may_be_data(name: str) -> bool:
    """Usually left out, but harmless to keep if the student's code names it."""
    name = name.lower()
    is_settings_text = is_settings(name) and name.endswith((".toml", ".ini", "setup.cfg"))
    return is_settings_text or name.endswith((*OTHER_ARCHIVES, ".zip"))


def can_be_staged(parts: Parts) -> bool:
    is_packed = parts[-1].lower().endswith((*_COMPILED_OR_PACKED, *OTHER_ARCHIVES, ".zip"))
    return not is_packed and can_be_written(parts)


def can_be_written(parts: Parts) -> bool:
    return (
        all(name.isprintable() and not _UNWRITABLE.search(name) for name in parts)
        and max(len(name.encode()) for name in parts) <= _MAX_NAME_BYTES
        and len("/".join(parts).encode()) <= _MAX_PATH_BYTES
    )


class Moves:
    """Where the student's folders go, given where the required files went."""

    def __init__(self, chosen: Iterable[Candidate]) -> None:
        self._moves: dict[Parts, dict[Parts, None]] = {}
        for candidate in chosen:
            source, target = candidate.file.parts, candidate.target
            for up in range(1, candidate.folders + 2):
                self._add(source[:-up], target[:-up])
            if candidate.folders < len(target) - 1:
                # Folders were left out, yet a helper may sit in them: `lab/` beside a flat file.
                self._add((*candidate.home, target[0]), target[:1])
                if candidate.folders:  # `import helper` worked from the top of their project
                    self._add(candidate.home, ())

    def _add(self, source: Parts, target: Parts) -> None:
        self._moves.setdefault(source, {})[target] = None

    def destinations(self, file: HandedFile) -> Iterator[Parts]:
        """There are none for a file that lies outside the required files' folders."""
        for end in reversed(range(len(file.parts))):
            if targets := self._moves.get(file.parts[:end]):
                yield from (target + file.parts[end:] for target in targets)
                return


class StagedPaths:
    """The paths in use, and whether one more would collide with or shadow any of them."""

    def __init__(self, reserved: Iterable[Parts], import_folders: Iterable[Parts]) -> None:
        self._reserved = {_folded(parts) for parts in reserved}
        self._files: set[Parts] = set()
        self._folders = {parts[:end] for parts in self._reserved for end in range(1, len(parts))}
        # A package without __init__.py loses to a module of its name anywhere on the path.
        tops = [folder for folder in self._folders if len(folder) == 1]
        namesakes = {_folded(folder) + top for folder in import_folders if folder for top in tops}
        namesakes -= self._folders
        modules = {(*p[:-1], p[-1][:-3]) for p in self._reserved if p[-1].endswith(".py")}
        self._no_package = (modules | namesakes) - self._folders
        self._no_file = self._reserved | {
            (*folder[:-1], f"{folder[-1]}.py") for folder in self._folders | namesakes
        }
        self._no_file |= {(*module, "__init__.py") for module in modules}

    def shadows(self, parts: Parts) -> bool:
        """Whether it would take the place of a required or provided file."""
        key = _folded(parts)
        above = {key[:end] for end in range(1, len(key))}
        # A folder of data loses to the module of its name.
        in_package = key[-1].endswith(".py") and not above.isdisjoint(self._no_package)
        return key in self._no_file or in_package or not above.isdisjoint(self._reserved)

    def claim(self, parts: Parts) -> bool:
        """Take a path, unless a file or a folder is in the way, in any letter case."""
        key = _folded(parts)
        above = {key[:end] for end in range(1, len(key))}
        if key in self._files or key in self._folders or not above.isdisjoint(self._files):
            return False
        self._files.add(key)
        self._folders |= above
        return True


def _folded(parts: Parts) -> Parts:
    return tuple(map(folded, parts))
