"""A criterion of design rules, decided from the source and from watched runs of the program."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from grader.judge.case import Case
from grader.judge.criteria.scoring import Verdict, score_verdicts
from grader.judge.criteria.structure import StructureCriterion
from grader.judge.criteria.structure.imports import ModuleImports
from grader.judge.criteria.structure.public_data import public_data
from grader.judge.criteria.structure.runs import ModuleUse, Observed, watch_program
from grader.results import CriterionResult, Frame, Problem
from grader.source.subjects import Subject, find_subject
from grader.text.wording import listed


def check_structure(criterion: StructureCriterion, case: Case) -> CriterionResult:
    check = StructureCheck(criterion, case)
    return score_verdicts(criterion, [*check.links(), *check.forbidden_uses(), *check.privacy()])


def fault(message: str, hint: str, at: Frame) -> Problem:
    return Problem(cause="design", message=message, hint=hint, frames=[at])


class StructureCheck:
    def __init__(self, criterion: StructureCriterion, case: Case) -> None:
        self._criterion, self._sources = criterion, case.sources
        self._provided = case.files.provided
        files = [*case.assignment.settings.files, *self._provided]
        self._subjects = {
            name: found for name in criterion.names if (found := find_subject(name, files))
        }
        self._chain = [self._subjects[name] for name in criterion.chain]
        self._imports = ModuleImports(
            case, {one.file: one.module for one in self._subjects.values()}
        )
        how = criterion, case.sandboxes, self._imports.owners, case.deadline
        self._observed = case.seen(criterion, lambda: watch_program(*how), Observed)

    def links(self) -> Iterator[Verdict]:
        # Runs prove that a use is missing only if they ended well and reached the user.
        conclusive = self._observed.complete
        for user, used in pairwise(self._chain):
            uses = [one for one in self._between(user, used) if used.cls in ("", one.cls)]
            seen = any(one.how == "uses" for one in uses)
            reached = user.file == self._criterion.program or any(
                one.module == user.module and one.how == "uses" for one in self._observed.uses
            )
            if user.file not in self._provided:
                problem = None if seen else self._unused(user, used, uses, conclusive and reached)
                name = f"{user.label} uses {used.label}"
                yield Verdict(f"{user.module} uses {used.module}", name, problem)

    def forbidden_uses(self) -> Iterator[Verdict]:
        for name, others in self._criterion.forbidden.items():
            for user, banned in ((self._subjects[name], self._subjects[one]) for one in others):
                title = f"{user.module} does not use {banned.module}"
                yield Verdict(title, title, self._forbidden_use(user, banned))

    def privacy(self) -> Iterator[Verdict]:
        for name in self._criterion.private:
            subject = self._subjects[name]
            problem = self._public_data(subject) or self._private_access(subject)
            yield Verdict(f"{name} is private", f"The data of {subject.label} is private", problem)

    def _between(self, user: Subject, used: Subject) -> list[ModuleUse]:
        return [c for c in self._observed.uses if (c.by, c.module) == (user.module, used.module)]

    def _unused(
        self, user: Subject, used: Subject, uses: list[ModuleUse], conclusive: bool
    ) -> Problem | None:
        hint = f"Let {used.label} do its part of the work: " + (
            f"make a {used.cls} and call its methods." if used.cls else "call its functions."
        )
        top = Frame(user.file, next((cls.lineno for cls in self._classes(user) if user.cls), 1))
        if not uses and not self._imports.mentions(user, used):
            return fault(f"{user.file} does not use {used.label}.", hint, top)
        if not conclusive:
            return None
        doing = f"had a {used.cls} but never used it" if uses else f"never used {used.label}"
        at = uses[0].at if uses else top
        return fault(f"When your program ran, {user.file} {doing}.", hint, at)

    def _forbidden_use(self, user: Subject, banned: Subject) -> Problem | None:
        modules = [one.module for one in self._chain]
        hint = f"Do without {banned.module} here."
        if {user.module, banned.module} <= set(modules):
            position = modules.index(user.module) + 1
            if position < modules.index(banned.module):
                hint = f"Call the methods of {self._chain[position].label}, and leave it to those."
        if at := self._imports.import_of(user, banned):
            return fault(f"{at.file} must not import {banned.module} or its classes.", hint, at)
        for use in self._between(user, banned):
            what = f"a {use.cls}" if use.cls else banned.module
            doing = {"holds": "got hold of", "makes": "made"}.get(use.how, "used")
            message = f"When your program ran, {use.at.file} {doing} {what}, which it must not."
            return fault(message, hint, use.at)
        return None

    def _classes(self, subject: Subject) -> list[ast.ClassDef]:
        nodes = self._sources.nodes(subject.file) if subject.file in self._sources.trees else []
        return [n for n in nodes if isinstance(n, ast.ClassDef) and subject.cls in ("", n.name)]

    def _touching(self, subject: Subject) -> list[ModuleUse]:
        """What the student's code did to objects of this class."""
        return [
            one
            for one in self._observed.uses
            if one.module == subject.module and one.cls and subject.cls in ("", one.cls)
            if one.at.file not in self._provided
        ]

    def _public_data(self, subject: Subject) -> Problem | None:
        found = {
            name: Frame(subject.file, line)
            for cls in self._classes(subject)
            for name, line in public_data(cls).items()
        }
        for one in self._touching(subject):
            if one.how == "sets" and not one.name.startswith("_") and not one.name.isupper():
                found.setdefault(one.name, one.at)
        if not found:
            return None
        name, at = next(iter(found.items()))
        hint = f"Begin the name with an underscore, as in self._{name}. Other classes use methods."
        return fault(f"{subject.label} has public data: {listed(found)}.", hint, at)

    def _private_access(self, subject: Subject) -> Problem | None:
        for one in self._touching(subject):
            if one.by != subject.module and one.name.startswith("_") and one.name[-2:] != "__":
                message = f"{one.at.file} uses {one.name}, which is private to {one.cls}."
                return fault(message, f"Use the public methods of {one.cls}.", one.at)
        return None
