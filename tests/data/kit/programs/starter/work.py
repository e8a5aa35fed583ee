import getpass
import os
import sys
from pathlib import Path

match sys.argv[1:]:
    case ["loop"]:
        input()
        for _ in range(10**10): pass
    case ["copy"]:
        sys.stdout.buffer.write(sys.stdin.buffer.read())
    case ["look"]:
        print(os.environ["COURSE"], Path.cwd().name, Path.home().is_dir(), bool(getpass.getuser()))
    case ["crash"]:
        1 / 0
    case ["ask"]:
        for _ in range(10**5):
            sys.stdin.readline()
    case [word]:
        print(input(), word)
