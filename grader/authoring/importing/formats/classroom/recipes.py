"""Write out a command that only starts one of the repository's shell scripts or make targets."""

import re

from grader.authoring.importing.source import Source

MOST_TARGETS = 10
_SCRIPT = re.compile(r"(?:chmod [\w +./*-]+(?:&&|;) *)?((?:ba)?sh +(?:-\w+ +)?)?(?:\./)?([\w./-]+)")
_SHEBANG = re.compile(r"#!(?:\S*/|\S*/env +)(?:ba|da)?sh\b.*")
_MAKE = re.compile(r"make +([\w-]+)")


def written_out(command: str, source: Source) -> str:
    """Any other command is returned as it is."""
    if (script := _SCRIPT.fullmatch(command.strip())) and script[2] in source.files:
        shell, text = script[1], source.text(script[2])
        shebang = _SHEBANG.match(text)
        if "$" in text or not (shell or shebang or script[2].endswith(".sh")):
            return command
        start = shell or (shebang[0] if shebang else "")  # `bash x` ignores the first line
        return f"set -e\n{text}" if stops_on_failure(start.split()) else text
    name = next((one for one in ("makefile", "Makefile") if one in source.files), "")
    if name and (target := _MAKE.fullmatch(command.strip())):
        lines = _recipe(target[1], source.text(name), [])
        is_plain = lines and not any(re.search(r"[$;]|\bcd |^-", line) for line in lines)
        return " && ".join(lines) if lines and is_plain else command
    return command


def stops_on_failure(options: list[str]) -> bool:
    """Whether these options of a shell, or of `set`, hold -e."""
    return any(re.fullmatch(r"-[a-z]*e[a-z]*|errexit", one) for one in options)


def _recipe(target: str, makefile: str, seen: list[str]) -> list[str] | None:
    """With those of the targets that it needs. None if one of them is no plain target."""
    if target in seen:
        return []
    seen.append(target)
    rule = re.search(rf"(?m)^{re.escape(target)} *:([\w -]*)\n((?:\t.*\n?)*)", makefile)
    if not rule or len(seen) > MOST_TARGETS:
        return None
    lines = []
    for needed in rule[1].split():
        if (more := _recipe(needed, makefile, seen)) is None:
            return None
        lines += more
    return lines + [line.strip().removeprefix("@") for line in rule[2].splitlines() if line.strip()]
