"""Have flake8 and pycodestyle obey the assignment's configuration, and never a student's."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

LINTERS = ("flake8", "pycodestyle", "pyflakes")  # they never run the code that they read
CONFIG_FILES = (".flake8", "setup.cfg", "tox.ini")
# pylint's and mypy's, each also with a dot before it.
SETTINGS_NAMING_CODE = (
    "mypy.ini",
    "pylintrc",
    "pylintrc.toml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
)
USERS_CONFIG = "pycodestyle"  # in the home folder


def impose_linter_configs(
    configs: Mapping[str, str], untrusted: str, put: Callable[[Any, str, Any], None] = setattr
) -> None:
    """`configs` has the text for each of those files that they look for below `untrusted`."""
    import configparser
    import multiprocessing

    real_read, real_count = configparser.RawConfigParser.read, multiprocessing.cpu_count

    def is_linters_call() -> bool:
        spec = sys._getframe(2).f_globals.get("__spec__")  # its `__name__` may be "__main__"
        return getattr(spec, "name", "").partition(".")[0] in LINTERS

    def read(parser: configparser.RawConfigParser, filenames: Any, encoding: Any = None) -> Any:
        if not is_linters_call():
            return real_read(parser, filenames, encoding)
        found = []
        is_one = isinstance(filenames, str | bytes | os.PathLike)
        for path in map(os.fsdecode, [filenames] if is_one else filenames):
            name = os.path.basename(path)  # noqa: PTH119
            if name not in (*CONFIG_FILES, USERS_CONFIG) or not os.path.realpath(path).startswith(
                untrusted
            ):
                found += real_read(parser, path, encoding)
            elif name in configs:
                parser.read_string(configs[name], name)
                found.append(path)
        return found

    put(configparser.RawConfigParser, "read", read)
    # flake8 would start a process for each core.
    put(multiprocessing, "cpu_count", lambda: 1 if is_linters_call() else real_count())
