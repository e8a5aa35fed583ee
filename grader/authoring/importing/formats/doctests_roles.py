"""Work out the files of an assignment whose tests are examples, and so run beside the work."""

from dataclasses import replace

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.packages import is_installed
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.zipped import zipped_files
from grader.judge.criteria.doctest.sessions import Session
from grader.source.facts import combined, facts_of, parse
from grader.text.decoding import decode_source
from grader.text.files import Files

EXAMPLES = "examples"  # the folder for the instructor's copy of a file with docstrings
_ALL_EXAMPLES = "_all_examples.py"


def for_hidden_cases(
    source: Source, students: list[str], sessions: list[Session], solution: Files
) -> list[str]:
    """The files of the draft that nothing but a hidden case uses."""
    public = [one for one in sessions if not one.hidden]
    if public == sessions:
        return []
    some, every = (
        draft_for_examples(source, students, one, solution) for one in (public, sessions)
    )
    return sorted(every.written.keys() - some.written.keys())


def draft_for_examples(
    source: Source, students: list[str], sessions: list[Session], solution: Files
) -> Draft:
    """Whatever else the examples or the work import is provided."""
    sources = dict.fromkeys(one.source for session in sessions for one in session.examples)
    code = "\n".join(one for one in sources if parse(one).body).encode(errors="replace")
    draft = _draft_for_code(source, students, code, solution)
    if imports := _imports_in_zips(source, draft):
        draft = _draft_for_code(source, students, code + imports, solution)
    for path in [one for one in draft.written if one.endswith(".py")]:
        if not path.startswith("provided/"):
            data = draft.written.pop(path)
            if path in source.files:
                draft.written[f"provided/{path}"] = data
    draft.files = list(students)
    own = [source.facts(path) for path in students if path in source.files]
    own += [facts_of(decode_source(data).text) for data in (code, *draft.solution.values())]
    # A given module may import what only its window or its server needs.
    needed = combined(own).modules
    draft.packages = [one for one in draft.packages if one in needed or is_installed(one)]
    draft.gates.pop("scripts", None)
    return draft


def _draft_for_code(source: Source, students: list[str], code: bytes, solution: Files) -> Draft:
    joined = replace(source, files=source.files | {_ALL_EXAMPLES: code})
    return draft_for(
        joined, [], solution, students=students, helpers=[_ALL_EXAMPLES], rest_is_given=True
    )


def _imports_in_zips(source: Source, draft: Draft) -> bytes:
    """A zip that is put on the path may import modules that nothing else does."""
    texts = (text for data in draft.written.values() for text in zipped_files(data, ".py").values())
    modules = combined(facts_of(decode_source(text).text) for text in texts).modules
    beside = [one for one in modules if {f"{one}.py", f"{one}/__init__.py"} & source.files.keys()]
    return "".join(f"\nimport {one}" for one in sorted(beside)).encode()
