"""Read the commands of a shell script, without running any."""

import re
import shlex
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_PYTHON = re.compile(r"(.*/)?(python[\d.]*|py)(\.exe)?")
# A word, with its quotes; or else an operator, a comment or a line end.
_TOKEN = re.compile(
    r"""\d?>&\d|&>|\d?>>?|<<<|<<|<|&&|\|\||[|;&\n()]|#.*"""
    r"""|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[\s\S]|\$\([^()]*\)|[^\s'"\\|;&<>()])+|\S"""
)
_REDIRECTION = re.compile(r"&>|\d?>>?|<<<|<<|<")
_JOINERS = ("&&", "||", "|", ";", "&", "\n", "(", ")")
_KEYWORDS = ("if", "then", "else", "elif", "do", "while", "{", "}", "!", "time", "exec", "export")
# What runs the rest of its line, with the number of words that it takes for itself.
_WRAPPERS = {"sudo": 0, "env": 0, "xvfb-run": 0, "timeout": 1, "poetry": 1, "pipenv": 1, "uv": 1}
_RANGE = re.compile(r"\{(\d{1,3})\.\.(\d{1,3})\}|\$\(seq (\d{1,3}) (\d{1,3})\)")
MOST_UNROLLED = 20_000  # tokens, for all of a script's loops


class Command(NamedTuple):
    words: list[str]
    before: str  # what joins it to the one before: "&&", "||", "|" or ";"
    redirections: dict[str, str]  # such as {"<": "input.txt"}

    @property
    def python(self) -> list[str] | None:
        """What follows `python` and its own options, if that is the command."""
        if not _PYTHON.fullmatch(self.words[0]):
            return None
        words = self.words[1:]
        while words and words[0].startswith("-") and words[0] not in ("-m", "-c"):
            words = words[2:] if words[0] in ("-W", "-X") else words[1:]
        return words

    @property
    def tool(self) -> list[str]:
        """With `python -m pytest`, `coverage run -m pytest` and the like as `pytest`."""
        python = self.python or []
        words = [self.words[0].rpartition("/")[2], *self.words[1:]]
        words = python[1:] if python[:1] == ["-m"] and python[1:] else words
        is_measured = words[:2] == ["coverage", "run"] and "-m" in words[:-1]
        return words[words.index("-m") + 1 :] if is_measured else words


def commands_in(script: str) -> Iterator[Command]:
    """Variables that the script sets are filled in, and loops over known words are written out.

    Raises ValueError for an open quote.
    """
    variables: dict[str, str] = {}
    words: list[str] = []
    redirections: dict[str, str] = {}
    before, room = ";", MOST_UNROLLED
    tokens = deque([*_TOKEN.findall(script.replace("\\\n", " ")), ";"])
    while tokens:
        token = tokens.popleft()
        if token in _JOINERS:
            words = _without_prefixes(words, variables)
            if room > 0 and (values := _looped_over(words)):
                body = _take_body(tokens)
                room -= len(values) * (len(body) + 3)
                if room > 0:
                    settings = [shlex.quote(f"{words[1]}={value}") for value in values]
                    body, words = [one for each in settings for one in (each, ";", *body, ";")], []
                tokens.extendleft(reversed([*body, ";"]))
            if words:
                if words[0] == "for" and words[1:]:
                    variables.pop(words[1], None)
                yield Command(words, before, redirections)
            if words or token not in "\n()":
                before = token if token in ("&&", "||", "|") else ";"
            words, redirections = [], {}
        elif _REDIRECTION.fullmatch(token):
            redirections[token] = _word(tokens.popleft() if tokens else "", variables)
        elif re.fullmatch(r"\d?>&\d", token):
            redirections[token] = ""
        elif not token.startswith("#"):
            word = _word(token, variables)
            is_list = words[-3:-2] == ["for"] and _VARIABLE.fullmatch(token)
            words += word.split() if is_list else [word]


def _looped_over(words: list[str]) -> list[str]:
    """The values of `for NAME in ...`; none if one of them is known only when it runs."""
    if words[:1] != ["for"] or words[2:3] != ["in"]:
        return []
    values: list[str] = []
    for word in words[3:]:
        if found := _RANGE.fullmatch(word):
            first, last = map(int, filter(None, found.groups()))
            values += map(str, range(first, last + 1))
        elif set(word).isdisjoint("*?[{$`"):
            values.append(word)
        else:
            return []
    return values


def _take_body(tokens: deque[str]) -> list[str]:
    """Up to the loop's own `done`, which is dropped."""
    body: list[str] = []
    depth = 0
    while tokens:
        token = tokens.popleft()
        if not body or body[-1] in _JOINERS:
            depth += (token == "do") - (token == "done")
            if token == "done" and depth <= 0:
                break
        body.append(token)
    return body


def _word(token: str, variables: dict[str, str]) -> str:
    word = " ".join(shlex.split(token))
    if token.startswith("'"):
        return word
    return _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], found[0]), word)


def _without_prefixes(words: list[str], variables: dict[str, str]) -> list[str]:
    while words:
        if assignment := _ASSIGNMENT.fullmatch(words[0]):
            variables[assignment[1]] = assignment[2][:1000]
            words = words[1:]
        elif words[0] in _KEYWORDS:
            words = words[1:]
        elif words[0] in _WRAPPERS:
            taken, words = _WRAPPERS[words[0]], words[1:]
            while words and words[0].startswith("-"):
                words = words[1:]
            words = words[taken:]
        else:
            break
    return words
