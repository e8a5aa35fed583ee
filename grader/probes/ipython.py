"""Stand in for what IPython, Colab, otter and ok give a notebook. None of it does anything."""

import builtins
from collections.abc import Callable, Iterator
from typing import Any

BUILT_IN = ("display", "get_ipython")
PACKAGES = ("IPython", "google.colab", "otter", "client.api.notebook")


class Inert:
    __all__ = "Audio HTML Image Latex Markdown Math Notebook clear_output display".split()

    def __call__(self, *arguments: object, **keywords: object) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())


def display(*values: object, **options: object) -> None:
    """What a notebook displays is no part of what it prints."""


def is_stood_in_for(module: str) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in PACKAGES)


def stand_in(is_notebook: Callable[[str], bool]) -> None:
    """From now on. `is_notebook` is given the path of a module that imports something."""
    real_import = builtins.__import__

    # Only notebooks get these modules: a library that found IPython would draw through it.
    def import_(name: str, globals: Any = None, *others: Any, **keywords: Any) -> Any:
        if is_stood_in_for(name) and globals and is_notebook(globals.get("__file__") or ""):
            return Inert()
        return real_import(name, globals, *others, **keywords)

    vars(builtins).update(__import__=import_, display=display, get_ipython=Inert())
