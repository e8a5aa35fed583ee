"""Tell installed packages from the source's own modules, and name what pip must install."""

import re
import shlex
import sys
from collections.abc import Iterable
from importlib.util import find_spec

from grader.authoring.importing.requirements import listed_packages
from grader.authoring.importing.source import Source

# Those that students' code has no need of.
TEST_TOOLS = frozenset(
    "_pytest flake8 freezegun grader gradescope_utils hypothesis mock nose parameterized "
    "pycodestyle pyflakes pylint pytest pytest_mock pytest_timeout timeout_decorator".split()
)
# What `pip freeze` lists beside them.
_THEIR_NEEDS = frozenset(
    "astroid attrs black colorama coverage exceptiongroup greenlet iniconfig isort mccabe mypy "
    "packaging pip pluggy py pygments pyparsing ruff setuptools six toml tomli typing_extensions "
    "wheel".split()
)
_TOOL_NAME = re.compile(r"pytest|unittest|gradescope|autograd")
_PIP_NAMES = {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# Taken for packages even where they are neither installed nor listed.
_COMMON = frozenset(
    "django fastapi flask matplotlib networkx nltk numpy openpyxl pandas pexpect plotly pydantic "
    "pygame requests scipy seaborn sqlalchemy statsmodels sympy tabulate tensorflow torch "
    "tqdm".split()
)


def is_standard(module: str) -> bool:
    return module in sys.stdlib_module_names or module == "__main__"


def is_installed(module: str) -> bool:
    """The current folder does not count, though `python -m grader` searches it."""
    try:
        spec = find_spec(module) if module.isidentifier() else None
    except ValueError:
        return False
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return module == "grader" or any("-packages" in place for place in places)


def is_test_tool(module: str) -> bool:
    return module in TEST_TOOLS or bool(_TOOL_NAME.search(module))


def is_package(module: str, source: Source) -> bool:
    is_known = is_test_tool(module) or module in _PIP_NAMES or module in _COMMON
    return is_known or module in required(source) or is_installed(module)


def required(source: Source) -> list[str]:
    """The import names of what its requirements list, and its scripts install."""
    imported_as = {pip: module for module, pip in _PIP_NAMES.items()}
    return [imported_as.get(name, name.replace("-", "_")) for name in listed_packages(source)]


def for_students(source: Source) -> list[str]:
    """Those of its requirements that students' code may import."""
    return [one for one in required(source) if one not in _THEIR_NEEDS and not is_test_tool(one)]


def install_command(modules: Iterable[str]) -> str:
    return shlex.join([sys.executable, "-m", "pip", "install", *map(pip_name, modules)])


def pip_name(module: str) -> str:
    return _PIP_NAMES.get(module, module.replace("_", "-"))
