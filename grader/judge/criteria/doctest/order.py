"""Notice that two results show the same set or dictionary in another order or of another type."""

import ast
import re

from grader.judge.criteria.doctest.sessions import parse

LONGEST = 10_000  # characters; one side is student text
_OTHER_DICTIONARY = re.compile(r"(?:Counter|OrderedDict|defaultdict)\((?:<.*?>, )?(\{.*\})?\)")


def differ_only_in_type(wanted: str, got: str) -> bool:
    if not (found := _OTHER_DICTIONARY.fullmatch(got[:LONGEST].strip())):
        return False
    plain = found[1] or "{}"
    return plain == wanted.strip() or differ_only_in_order(wanted, plain)


def differ_only_in_order(wanted: str, got: str) -> bool:
    if max(len(wanted), len(got)) > LONGEST:
        return False
    try:
        left, right = (parse(text.strip(), "eval") for text in (wanted, got))
        return ast.dump(left) != ast.dump(right) and _in_order(left) == _in_order(right)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _in_order(tree: ast.AST) -> str:
    for node in [*ast.walk(tree)][::-1]:  # inner ones first
        if isinstance(node, ast.Set):
            node.elts.sort(key=ast.dump)
        elif isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            ordered = sorted(pairs, key=lambda pair: ast.dump(pair[0] or pair[1]))
            node.keys, node.values = [key for key, _ in ordered], [value for _, value in ordered]
    return ast.dump(tree)
