"""Shared by all suites. Being here also puts this folder on `sys.path` for the hidden ones."""

import sys

# Ten frames a tile on 200 tiles, doubled because Python 3.10 counts calls of built-ins too.
sys.setrecursionlimit(5000)
