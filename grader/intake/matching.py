"""Decide which of the files handed in is each required file."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.intake.contents import HandedFile
from grader.intake.names import Parts, folded, without_upload_suffix
from grader.text.decoding import decode

_COPY_OF = r"(?:copy[ _]of[ _]){0,3}"  # Google Drive and Colab
_COPY_MARK = r"(?: ?\(\d+\)| - copy(?: \(\d+\))?| copy(?: \d+)?)"


class Candidate(NamedTuple):
    """A file that may be the required file `target`."""

    file: HandedFile
    target: Parts
    folders: int  # how many of the target's folders, counted from the file, are in place
    renamed: bool  # its name differs by more than letter case

    @property
    def home(self) -> Parts:
        """The folder above those that are in place."""
        return self.file.parts[: -self.folders - 1]

    @property
    def exact_case(self) -> bool:
        return self.file.parts[-self.folders - 1 :] == self.target[-self.folders - 1 :]


def find_candidates(files: list[HandedFile], required: list[Parts]) -> dict[Parts, list[Candidate]]:
    found: dict[Parts, list[Candidate]] = {target: [] for target in required}
    patterns = {target: _name_pattern(target[-1]) for target in required}
    for file in files:
        if ".." in file.parts:
            continue
        name = folded(file.parts[-1])
        fits = [_candidate(file, target) for target in required if patterns[target].fullmatch(name)]
        # Where required files share a name, the folders must say which one this is.
        fits.sort(key=_fit, reverse=True)
        if fits and (len(fits) == 1 or _fit(fits[0]) > _fit(fits[1])):
            found[fits[0].target].append(fits[0])
    return found


def find_numbered(files: list[HandedFile], missing: list[Parts]) -> dict[Parts, list[Candidate]]:
    """Candidates such as "hw-1.py" for "hw.py". A last resort: "lab-1.py" may be a real name."""
    found: dict[Parts, list[Candidate]] = {target: [] for target in missing}
    for file in files:
        for name in without_upload_suffix(file.parts[-1]):
            restored = file._replace(parts=(*file.parts[:-1], name))
            fits = [one for some in find_candidates([restored], missing).values() for one in some]
            if fits:
                found[fits[0].target].append(fits[0]._replace(file=file, renamed=True))
                break
    return found


def best_candidates(candidates: list[Candidate]) -> list[Candidate]:
    """Those that no other is plainly better placed than, one for each different content."""
    by_depth = sorted(
        candidates, key=lambda c: (len(c.home), -c.folders, c.renamed, not c.exact_case)
    )
    unbeaten: dict[Parts, list[Candidate]] = {}
    best: dict[tuple[str, str], Candidate] = {}
    for candidate in by_depth:
        home = candidate.home
        rivals = (rival for end in range(len(home) + 1) for rival in unbeaten.get(home[:end], ()))
        if not any(_beats(rival, candidate) for rival in rivals):
            peers = unbeaten.setdefault(home, [])
            if all(_fit(peer) != _fit(candidate) for peer in peers):  # one of a kind is enough
                peers.append(candidate)
            best.setdefault(content_of(candidate.file), candidate)
    return list(best.values())


def content_of(file: HandedFile) -> tuple[str, str]:
    """Equal for copies that differ only in how they were saved."""
    return decode(file.data).text, file.obstacle


def _beats(rival: Candidate, candidate: Candidate) -> bool:
    """For a rival whose home is, or holds, the candidate's: no worse in any way, better in one."""
    if rival.folders < candidate.folders or rival.renamed > candidate.renamed:
        return False
    return (
        rival.home != candidate.home
        or _fit(rival) > _fit(candidate)
        or rival.exact_case > candidate.exact_case
    )


def _fit(candidate: Candidate) -> tuple[int, bool, bool]:
    complete = candidate.folders == len(candidate.target) - 1
    return candidate.folders, not candidate.renamed, complete


def _name_pattern(name: str) -> re.Pattern[str]:
    """Matches the name, and what editors and browsers make of it: "x.py.txt", "x (1).py"."""
    path = PurePosixPath(folded(name))
    stem, suffix = re.escape(path.stem), re.escape(path.suffix)
    if path.suffix == ".txt":  # plain text is plain text: "README", "README.md"
        suffix = r"(?:\.txt|\.text|\.md|)"
    return re.compile(rf"{_COPY_OF}{stem}{_COPY_MARK}?{suffix}(?:{_COPY_MARK}?(?:{suffix}|\.txt))?")


def _candidate(file: HandedFile, target: Parts) -> Candidate:
    folders = 0
    for theirs, ours in zip(reversed(file.parts[:-1]), reversed(target[:-1]), strict=False):
        if folded(theirs).removesuffix(".zip") != folded(ours):
            break
        folders += 1
    return Candidate(file, target, folders, folded(file.parts[-1]) != folded(target[-1]))
