"""A model-written program for the suites beside it."""

import os
import sys
import time

print("ready", *sys.argv[1:], *filter(None, [os.environ.get("MOOD")]), flush=True)
while (line := input()) != "quit":
    if line == "nap":
        time.sleep(60)
    elif line == "warn":
        print("careful", file=sys.stderr)
    else:
        print(int(line) * 2)
sys.exit(3)
