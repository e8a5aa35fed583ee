"""Runs `grader export` in this process, on model-written results."""

import json
import sys
from types import SimpleNamespace

import pytest

from grader.cli import main


class Exporter:
    def __init__(self, home, monkeypatch, capsys):
        self.home, self._monkeypatch, self._capsys = home, monkeypatch, capsys
        self.folder = home / "out"
        (self.folder / "students").mkdir(parents=True)
        monkeypatch.chdir(home)

    def results(self, *students, download="", title="Lab 2"):
        plain = {"status": "graded", "score": 35, "max_score": 40}
        submissions = [plain | student for student in students]
        run = {"format": 1, "title": title, "download": download, "submissions": submissions}
        run |= {"grader": "1", "max_score": 40}
        (self.folder / "results.json").write_text(json.dumps(run, indent=2))

    def run(self, *flags):
        self._monkeypatch.setattr(sys, "argv", ["grader", "export", "out", *flags])
        with pytest.raises(SystemExit) as stop:
            main()
        return SimpleNamespace(status=stop.value.code, printed="".join(self._capsys.readouterr()))

    def fill(self, gradebook, *flags):
        data = gradebook.encode() if isinstance(gradebook, str) else gradebook
        (self.home / "book.csv").write_bytes(data)
        filled = self.home / "filled.csv"
        filled.unlink(missing_ok=True)
        done = self.run("--gradebook", "book.csv", "-o", "filled.csv", *flags)
        assert (self.home / "book.csv").read_bytes() == data
        assert filled.exists() == (done.status == 0), done.printed
        done.data = filled.read_bytes() if filled.exists() else b""
        done.text = done.data.decode(errors="replace")
        return done


@pytest.fixture
def exporter(tmp_path, monkeypatch, capsys):
    return Exporter(tmp_path, monkeypatch, capsys)
