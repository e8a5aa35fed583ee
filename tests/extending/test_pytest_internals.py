"""When a new pytest drops a private part that the grader uses, a test here fails by its name."""

import ast
import inspect
import pkgutil

import pytest
from harness import ROOT

# Each with the parameters that the grader passes by name.
FUNCTIONS = {
    "_pytest.assertion.rewrite:_read_pyc": "",
    "_pytest.assertion.rewrite:_rewrite_test": "",
    "_pytest.assertion.rewrite:try_makedirs": "",
    "_pytest.config:Config._do_configure": "",
    "_pytest.config:Config._ensure_unconfigure": "",
    "_pytest.config:ConftestImportFailure": "",
    "_pytest.config:PytestPluginManager._set_initial_conftests": (
        "pyargs noconftest importmode rootpath confcutdir invocation_dir "
        "consider_namespace_packages"
    ),
    "_pytest.config:_prepareconfig": "",
    "_pytest.main:scandir": "",
    "_pytest.monkeypatch:derive_importpath": "raising",
    "_pytest.nodes:Node._repr_failure_py": "",
    "_pytest.python:get_direct_param_fixture_func": "",
    "_pytest.python:scandir": "",
    "_pytest.runner:runtestprotocol": "log nextitem",
    "pytest_timeout:timeout_sigalrm": "",
}
# The grader sets or reads these. Where they went, setting one would fail in silence.
ATTRIBUTES = {
    "_configured": "_pytest.config",
    "_env_timeout": "pytest_timeout",
    "_fixtureinfo": "_pytest.python",
    "_obj": "_pytest.python",
    "_reprcompare": "_pytest.assertion.rewrite",
    "_setattr": "_pytest.monkeypatch",  # in grader/testing/surroundings.py
    "call": "_pytest.runner",
    "funcargs": "_pytest.fixtures",
    "log_file_handler": "_pytest.logging",
    "rewrite_hook": "_pytest.config",
}


def attributes_in(source):
    return {node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_pytest_still_has_the_function(name):
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters
    assert parameters.keys() >= set(FUNCTIONS[name].split())


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_pytest_still_uses_the_attribute(name):
    assert name in attributes_in(inspect.getsource(pkgutil.resolve_name(ATTRIBUTES[name])))


def test_every_private_name_in_use_is_listed_here():
    files = (ROOT / "grader/judge/runner/pytest_internals").glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    used = set()
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(attr=name) | ast.Constant(str(name)) | ast.keyword(str(name)):
                used.add(name)
            case ast.alias(name):
                used.add(name)
    private = {name for name in used if name.startswith("_") and not name.endswith("__")}
    listed = {name.partition(":")[2].rpartition(".")[2] for name in FUNCTIONS}
    assert private - listed - ATTRIBUTES.keys() == {"_signal"}  # the standard library's
