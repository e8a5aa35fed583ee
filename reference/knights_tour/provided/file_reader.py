"""Play your game from a file, to save typing the same moves again and again.

    python file_reader.py moves.txt

The file holds what you would type, one number a line. Blank lines are skipped, and so is
everything after a #. This is for your own trials: what you hand in must not import it.
"""

import io
import runpy
import sys
from pathlib import Path


def read_commands(filename: str | Path) -> list[str]:
    """Return the lines that the file would type."""
    lines = Path(filename).read_text(encoding="utf-8-sig").splitlines()
    return [command for line in lines if (command := line.partition("#")[0].strip())]


class FileKeyboard(io.TextIOBase):
    """Stands in for the keyboard, and shows each line as if it had been typed."""

    def __init__(self, commands: list[str]) -> None:
        self._commands = iter(commands)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        """Return the next line, or raise EOFError when there is none."""
        command = next(self._commands, None)
        if command is None:
            raise EOFError("The file has no more lines.")
        print(command)
        return command + "\n"


def use_file(filename: str | Path) -> None:
    """From now on, input() reads from this file."""
    sys.stdin = FileKeyboard(read_commands(filename))


def main() -> None:
    """Run knight_app.py on the file that the command line names."""
    if len(sys.argv) != 2:
        sys.exit("Usage: python file_reader.py MOVES_FILE")
    try:
        use_file(sys.argv[1])
    except (OSError, UnicodeError) as error:
        sys.exit(f"Cannot read the moves: {error}")
    sys.path.insert(0, str(Path.cwd()))
    try:
        runpy.run_module("knight_app", run_name="__main__")
    except EOFError:
        print("\n(The file ends here, and the game is still going.)")


if __name__ == "__main__":
    main()
