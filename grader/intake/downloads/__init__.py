"""The bulk downloads of learning management systems. Each has a module that reads its names."""

from grader.intake.downloads.recognising import find_download

__all__ = ["find_download"]
