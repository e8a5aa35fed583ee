"""Whom the marking app answers, and how it starts and stops."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from harness import Graded, run
from marking.marked_class import rows

from grader.handout.engine import pinned_requirements

pytestmark = pytest.mark.slow

MARK = [{"new": {"id": "ann", "action": "mark", "points": "4"}}]


def test_only_its_own_page_with_the_token_is_answered(out, start):
    app = start(out)
    parts = urlsplit(app.address)
    root = f"http://{parts.netloc}"
    listening = psutil.Process(app.process.pid).net_connections()
    assert {one.laddr.ip for one in listening} == {"127.0.0.1"}
    for path in ("/", "/save", "/screen", f"{parts.path[:-2]}/screen", "/%C3%A9/"):
        assert app.ask(root + path)[0] == app.ask(root + path, MARK)[0] == 403
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{parts.port + 1}"},
        {"Host": f"example.org:{parts.port}"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert app.ask("screen", None, headers)[0] == app.ask("save", MARK, headers)[0] == 403
    for path in ("../assignment/assignment.toml", "review.csv", "report?student=../../x"):
        assert app.ask(path)[0] == 404
    assert app.ask("save", {"new": 1})[0] == 400
    assert rows(out) == []
    assert app.ask("save", MARK, {"Origin": root})[0] == 200
    app.stop()  # at once, and yet the scores follow
    assert Graded(0, "", out).scores["ann"] == 14


def test_bad_starts_name_the_remedy(out, tmp_path):
    done = run("mark", tmp_path, "--no-browser")
    assert done.returncode == 2 and "holds no graded class" in done.stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("mark", out, "--port", taken.getsockname()[1], "--no-browser")
    assert done.returncode == 2 and "--port" in done.stderr


def test_nothing_else_needs_the_web_framework():
    code = "import sys, grader.cli, grader.marking.merging\n"
    code += "print({'flask', 'waitress'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert not [
        one for one in pinned_requirements() if one.lower().startswith(("flask", "waitress"))
    ]
