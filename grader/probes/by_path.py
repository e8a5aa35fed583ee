"""Run a file as a module, as a suite's `spec_from_file_location` asks."""

import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from typing import Any

from grader.probes import parts

LATEST = "grader_latest_file"  # the name under which the judge then asks for that module


def run_file(name: str, path: str, is_registered: bool, *given: tuple[str, Any]) -> None:
    """`given` is what the suite has put in the module beforehand."""
    spec = spec_from_loader(name, SourceFileLoader(name, path))
    assert spec
    module = module_from_spec(spec)
    vars(module).update(given)
    if is_registered:
        sys.modules[name] = module
    run_again(module)
    sys.modules[LATEST] = module


def run_again(module: Any) -> None:
    folder, file = os.path.split(module.__file__)
    finders = [one for one in sys.meta_path if isinstance(one, parts.Finder)]
    found = [one.find_spec(file.removesuffix(".py"), [folder]) for one in finders]
    loaders = [spec.loader for spec in found if spec and isinstance(spec.loader, parts.Loader)]
    (loaders or [module.__spec__.loader])[0].exec_module(module)
