"""A recursion that lives in a helper module."""
from pa3.controller.tools import fits, is_new, near


def walk(board, tile):
    if not is_new(board, tile):
        return True
    return fits(board, tile) and all([walk(board, other) for other in near(board, tile)])
