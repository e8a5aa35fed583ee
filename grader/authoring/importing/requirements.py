"""Read the names of the packages that a source installs, from its lists and its scripts."""

import ast
import functools
import re
from collections.abc import Iterable, Iterator

import yaml

from grader.authoring.importing.source import Source
from grader.source.facts import parse, strings_in
from grader.text.toml import table_in

_LIST = re.compile(r"requirements([\w.-]*|/[\w.-]+)\.txt")
_SCRIPT = re.compile(r"setup\.sh|Dockerfile|\.github/(classroom|workflows)/[^/]*")
_INSTALL = re.compile(r"\b(?:pip3?|conda|mamba) install ([^\n\"&;|]*)")
_APT_INSTALL = re.compile(r"\bapt(?:-get)? (?:-\S+ )*install ([^\n\"&;|]*)")
_PARTS_OF_PYTHON = frozenset("dev distutils full python tk venv".split())


def listed_packages(source: Source) -> list[str]:
    """As pip or conda knows them, in lower case."""
    readers = {
        "environment.yml": _of_conda,
        "environment.yaml": _of_conda,
        "Pipfile": _of_toml,
        "pyproject.toml": _of_toml,
        "setup.py": _of_setuptools,
    }
    names: list[str] = []
    for path in source.files:
        if _LIST.fullmatch(path):
            names += _names(source.text(path).splitlines())
        elif _SCRIPT.fullmatch(path):
            names += _of_script(source.text(path))
        elif path in readers:
            names += readers[path](source.text(path))
    return [name for name in names if name not in _PARTS_OF_PYTHON]


def _names(entries: Iterable[object]) -> list[str]:
    """The numpy of `numpy>=2`. Options and addresses name nothing."""
    found = (re.match(r"\s*([A-Za-z][\w.-]*)(?![\w.-]*[:+])", one) for one in _texts(entries))
    return [one[1].lower() for one in found if one]


def _texts(entries: Iterable[object]) -> Iterator[str]:
    return (one for one in entries if isinstance(one, str))


def _of_script(text: str) -> Iterator[str]:
    text = text.replace("\\\n", " ")
    for words in _INSTALL.findall(text):
        words = re.sub(r"(?<!\S)-[recn] +\S+", "", words)
        yield from re.findall(r"(?<!\S)'?([a-z][\w-]*)(?![\w./:+-])", words.lower())
    for words in _APT_INSTALL.findall(text):
        yield from re.findall(r"(?<!\S)python3-([\w-]+)", words)


@functools.cache
def _of_conda(text: str) -> list[str]:
    try:
        entries = _entries(yaml.load(text, yaml.BaseLoader), "dependencies")
    except (yaml.YAMLError, RecursionError):
        return []
    without_channel = [one.rpartition("::")[2] for one in _texts(entries)]
    return _names([*without_channel, *(one for entry in entries for one in _entries(entry, "pip"))])


@functools.cache
def _of_toml(text: str) -> list[str]:
    table = table_in(text)
    places = (("project", "dependencies"), ("tool", "poetry", "dependencies"), ("packages",))
    return _names(one for keys in places for one in _entries(table, *keys))


@functools.cache
def _of_setuptools(text: str) -> list[str]:
    given = [node for node in ast.walk(parse(text)) if isinstance(node, ast.keyword)]
    lists = [one.value for one in given if one.arg == "install_requires"]
    return _names(name for one in lists if isinstance(one, ast.List) for name in strings_in(one))


def _entries(value: object, *keys: str) -> list[object]:
    """The items of the list at these keys, or the keys of the table."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return list(value) if isinstance(value, list | dict) else []
