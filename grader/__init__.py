"""An autograder for Python courses. The sandbox imports this file, so it imports nothing."""

__version__ = "0.1.0"
