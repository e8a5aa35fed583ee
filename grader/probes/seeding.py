"""Make this process's random numbers the same on every run."""

import random
import sys
from typing import Any

REAL_SEED = random.Random.seed
SHARED: Any = random.seed.__self__  # type: ignore[attr-defined]

_seeds = random.Random(0)  # for each generator that is made without one


def seed_randomness(seed: str) -> None:
    """Seed `random`, NumPy, and every generator of either that is later made without a seed."""
    REAL_SEED(_seeds, seed)
    REAL_SEED(SHARED, _seeds.getrandbits(64))
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.mtrand._rand.seed(_seeds.getrandbits(32))


def replace_entropy(with_numpy: bool = False) -> None:
    """Call this before any code that may keep `random.seed` under a name of its own."""
    random.Random.seed = _seed  # type: ignore[method-assign]
    random.seed = _seed.__get__(SHARED)
    random.seed()
    if with_numpy:
        import secrets

        # NumPy takes its entropy from this function, which it keeps from when it is imported.
        for module in filter(None, [secrets, sys.modules.get("numpy.random.bit_generator")]):
            vars(module)["randbits"] = _seeds.getrandbits


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    REAL_SEED(self, _seeds.getrandbits(64) if a is None else a, version)
