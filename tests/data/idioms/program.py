"""A model-written student program with no main guard."""

import sys

import work

name = input("Name? ")
print(f"Hello, {name}", work.bump(), *sys.argv[1:])
if name == "quit":
    sys.exit(3)
if name == "crash":
    raise ValueError("no")
