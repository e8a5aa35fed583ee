"""Reads a source as `grader import` does, without grading anything."""

from harness import write_tree

from grader.authoring.importing.choosing import choose
from grader.authoring.importing.source import read_source


def drafted(folder, files, solution=None):
    path = write_tree(folder, files)
    format, source = choose(read_source(path), path)
    return format.read(source, solution or {})
