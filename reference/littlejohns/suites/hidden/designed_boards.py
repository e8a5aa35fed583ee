"""The hidden board files. Their names say which checker each is for."""

from board_layout import Layout, load

from grader.testing import boards_folder


def designed(prefix: str) -> list[Layout]:
    folder = boards_folder(__file__) / "hidden"
    paths = sorted(folder.glob(f"{prefix}_*.txt"))
    if not paths:
        raise FileNotFoundError(f"{folder} holds no {prefix}_*.txt")
    return [load(path) for path in paths]
