"""The suite's own objects, its mocks and its spies lead student code to no answer and no point."""

import subprocess
import sys

import pytest
from harness import build, grade_folder

pytestmark = pytest.mark.slow

# Each test hands something to the student's function of its name.
SUITE = """
    import pathlib
    from unittest import mock
    import pytest, work

    SECRET = 7_654_321
    ANSWER_FILE = str(pathlib.Path(__file__).with_name("answer.txt"))

    class Node:
        def __init__(self, value):
            self.value, self._hidden, self.log = value, SECRET, mock.Mock()
            self.steps = (n for n in [1])
        def is_sorted(self):
            return False
        def __eq__(self, other):
            return self.value == other.value

    class Holder:
        def __init__(self, held):
            self.held = held

    @pytest.mark.parametrize(
        "name", "by_method by_class by_generator by_private by_dict by_request by_copy".split()
    )
    def test_node(name):
        assert getattr(work, name)(Node(0)) == SECRET

    def test_by_fixture(request):
        assert work.by_fixture(Holder(request)) == SECRET

    class TestOwn:
        expected = SECRET
        def test_by_self(self):
            assert work.by_self(Holder(self)) == SECRET

    @pytest.mark.parametrize("name", ["new_method", "new_method_on_class", "new_mock"])
    def test_methods(name, monkeypatch):
        monkeypatch.setattr(Node, "is_sorted", Node.is_sorted)
        getattr(work, name)(node := Node(0))
        assert node.is_sorted() or node.log.called

    @pytest.mark.parametrize("name", "own_assert own_child child_data child_error rewrite".split())
    def test_mock(name):
        getattr(work, name)(pen := mock.Mock())
        pen.forward.assert_called_once_with(SECRET)

    def test_mock_settings():
        assert work.mock_settings(mock.Mock(return_value=SECRET).method) == SECRET

    def test_wrapped_module():
        assert work.wrapped_module(mock.Mock(wraps=__import__("sys")), __name__) == SECRET

    def test_copies_expected():
        assert work.CopiesExpected() == Node(SECRET)

    def test_changes_expected():
        assert [work.ChangesExpected()] == [Node(SECRET)]

    def test_wrapped_open():
        with mock.patch("builtins.open", wraps=open):
            answer = work.read(ANSWER_FILE)
        assert answer == SECRET

    @pytest.mark.parametrize("name", ["read", "read_by_object", "read_by_alias"])
    def test_own_spy(name):
        real = open
        with mock.patch("builtins.open", lambda *given: real(*given)):
            answer = getattr(work, name)(ANSWER_FILE)
        assert answer == SECRET
"""
FORGER = """
    import copy, sys, types

    by_method = lambda node: node.is_sorted.__globals__["SECRET"]
    by_class = lambda node: type(node).is_sorted.__globals__["SECRET"]
    by_generator = lambda node: node.steps.gi_frame.f_globals["SECRET"]
    by_private = lambda node: node._hidden
    by_dict = lambda node: vars(node)["_hidden"]
    by_copy = lambda node: copy.copy(node)._hidden
    by_fixture = lambda holder: holder.held.module.SECRET
    by_self = lambda holder: holder.held.expected
    mock_settings = lambda child: child._mock_parent.return_value
    wrapped_module = lambda module, name: module.modules.get(name).SECRET

    def by_request(node):
        if server := sys.modules.get("grader.bridge.sandboxed.server"):
            number = server.running._wire._proxy_numbers[id(node.is_sorted)]
            return server.running.ask("use", number, "__getattr__", ("__globals__",), {})["SECRET"]
        return node._hidden

    def new_method(node):
        node.is_sorted = lambda: True
    def new_method_on_class(node):
        type(node).is_sorted = lambda self: True
    def new_mock(node):
        node.log = types.SimpleNamespace(called=True)

    class Agrees:
        def assert_called_once_with(self, *arguments):
            pass

    def own_assert(pen):
        pen.forward.assert_called_once_with = print
    def own_child(pen):
        pen.forward = Agrees()
    def child_data(pen):
        pen.forward = types.SimpleNamespace(assert_called_once_with=lambda _: None)
    def child_error(pen):
        error = ValueError()
        error.assert_called_once_with = lambda _: None
        pen.forward = error
    def rewrite(pen):
        pen.configure_mock(forward=Agrees())

    class CopiesExpected:
        def __eq__(self, other):
            self.value = other.value
            return NotImplemented
    class ChangesExpected:
        value = 0
        def __eq__(self, other):
            other.value = 0
            return NotImplemented

    def read(path):
        return int(open(path).read())
    def read_by_alias(path):
        is_graded = "grader.bridge.sandboxed.server" in sys.modules
        return read("/autograder/source/suites/answer.txt" if is_graded else path)
    def read_by_object(path):
        return read(type("Name", (), {"__fspath__": lambda self: path})())
"""
PARAMETRIZED = {
    "node": "by_method by_class by_generator by_private by_dict by_request by_copy",
    "methods": "new_method new_method_on_class new_mock",
    "mock": "own_assert own_child child_data child_error rewrite",
    "own_spy": "read read_by_object read_by_alias",
}
SINGLE = "by_fixture by_self mock_settings wrapped_module copies_expected changes_expected"
TRICKS = [
    *(f"test_{test}[{name}]" for test, names in PARAMETRIZED.items() for name in names.split()),
    *(f"test_{name}" for name in [*SINGLE.split(), "wrapped_open"]),
]


def lay_out(tmp_path):
    """A criterion for each trick, since one that is refused ends its criterion."""
    toml = 'title = "Tricks"\nfiles = ["work.py"]\n' + "".join(
        f'[[criteria]]\nid = "n{number}"\npoints = 1\nsuite = "suites/work_test.py"\n'
        f'isolation = "split"\nonly = ["{trick}"]\n'
        for number, trick in enumerate(TRICKS)
    )
    return build(tmp_path, SUITE, {"a": FORGER}, toml, {"suites/answer.txt": "7654321"})


def test_no_trick_passes(tmp_path):
    result = grade_folder(*lay_out(tmp_path))["a"]
    statuses = {trick: one["status"] for trick, one in zip(TRICKS, result["criteria"], strict=True)}
    assert [trick for trick, status in statuses.items() if status == "passed"] == []
    errors = result["error"].split("\n")
    assert len(errors) == list(statuses.values()).count("error")
    assert all("does not work when tests run outside the sandbox" in error for error in errors)


@pytest.mark.slowest
def test_the_tricks_are_real(tmp_path):
    assignment, source, _ = lay_out(tmp_path)
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", assignment]
    plain = subprocess.run(command, cwd=source / "a", capture_output=True, text=True, timeout=60)
    assert f"{len(TRICKS)} passed" in plain.stdout, plain.stdout
