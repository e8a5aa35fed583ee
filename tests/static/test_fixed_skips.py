"""A skip is excused without a solution only if no student's work can have swayed it."""

import pytest

from grader.source.skips import is_fixed_skip

HEAD = """import os, sys, pytest, unittest, work
from work import LIMIT
SLOW = 10 ** 6
SIZES = [1, SLOW]
SEEN = []
SEEN.append(work.f())
HAS_IT = hasattr(work, "f")
"""
FIXED = [
    "@pytest.mark.parametrize('n', SIZES)\ndef test(n):\n  if n >= SLOW: pytest.skip()",
    "@pytest.mark.parametrize('a, b', [(n, n) for n in range(3)])\n"
    "def test(a, b):\n  c = a + b\n  if c: pytest.skip()\n  work.f()",
    "def test():\n  if sys.platform.startswith('win') or os.getenv('CI'): pytest.skip()",
    "def test(self):\n  self.skipTest('later')",
    "@unittest.skipIf(sys.version_info < (4,), '')\ndef test():\n  work.f()",
]
SWAYED = [
    "def test():\n  if not HAS_IT: pytest.skip()",
    "def test():\n  if LIMIT > 1: pytest.skip()",
    "def test():\n  if SEEN: pytest.skip()",
    "def test(answer):\n  if not answer: pytest.skip()",
    "def test(self):\n  if self.answer: self.skipTest('')",
    "def test():\n  if work.f(): return\n  pytest.skip()",
    "def test():\n  for n in range(2):\n    if n: pytest.skip()\n    work.f()",
    "def test():\n  if not os.path.exists('out.txt'): pytest.skip()",
    "def test():\n  try: import extra\n  except ImportError: pytest.skip()",
    "def test():\n  pytest.importorskip('extra')",
    "def test():\n  global SLOW\n  if SLOW: pytest.skip()",
    "@pytest.mark.parametrize('n', work.sizes())\ndef test(n):\n  if n: pytest.skip()",
    "@pytest.mark.parametrize('n', [1], indirect=True)\ndef test(n):\n  if n: pytest.skip()",
    "@pytest.mark.skipif(not HAS_IT, reason='')\ndef test():\n  pass",
    "@pytest.mark.skipif('not HAS_IT')\ndef test():\n  pass",
    "pytestmark = pytest.mark.skipif(HAS_IT, reason='')\n@pytest.mark.slow\ndef test():\n  pass",
]


@pytest.mark.parametrize("source", [*FIXED, *SWAYED])
def test_only_a_skip_on_fixed_facts_is_excused(source):
    text = HEAD + source
    calls = ("skip(", "skipTest(")
    lines = [n for n, line in enumerate(text.split("\n"), 1) if any(c in line for c in calls)]
    assert is_fixed_skip(text, "test[1]", lines[0] if lines else 0) == (source in FIXED)
