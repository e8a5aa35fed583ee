"""The answers criterion: a text file has its header, and something under each number."""

from grader.intake.partners import declaration
from grader.judge.case import Case
from grader.judge.criteria.answers import AnswersCriterion
from grader.judge.criteria.headers import header_problems
from grader.judge.criteria.scoring import Part, score_named_parts
from grader.judge.prose import place_in_prose, prose_of, starters_prose
from grader.results import CriterionResult, Frame, Problem, WrittenAnswer
from grader.text.decoding import decode
from grader.text.header_fields import lacking
from grader.text.notebook_names import notebook_name
from grader.text.numbered_answers import Answer, read_answers
from grader.text.wording import listed, plural, shorten

LONGEST_FILE, LONGEST_ANSWER = 200_000, 10_000  # characters


def check_answers(criterion: AnswersCriterion, case: Case) -> CriterionResult:
    submission, file = case.submission, criterion.file
    numbers, labels = range(1, criterion.questions + 1), _labels(criterion, case)
    if file not in submission.files:
        lost = [submission.why_lacking(file)]
        return _scored(criterion, lost if labels else None, dict.fromkeys(numbers, lost[0]))
    if in_cells := file in submission.prose:
        text, starter = prose_of(file, case)[:LONGEST_FILE], "\n\n".join(starters_prose(file, case))
    else:
        text, starter = decode(submission.files[file]).text[:LONGEST_FILE], _starter(file, case)
        case.sources.shown[file] = text
    answers = read_answers(text, criterion.questions, starter)
    header = (
        list(header_problems({notebook_name(file) if in_cells else file: text}, labels))
        if labels
        else None
    )
    if header and any(lacking(text, labels[len(criterion.header) :])):
        pairs_file = case.assignment.settings.pairs
        header[0].message += f" The partner fields are needed because {pairs_file} names a pair."
    unanswered = _unanswered(file, numbers, answers)
    if in_cells:
        # Several questions may share one problem, which must be moved only once.
        for problem in {id(one): one for one in (*(header or ()), *unanswered.values())}.values():
            problem.frames = [place_in_prose(frame, file, case) for frame in problem.frames]
    result = _scored(criterion, header, unanswered)
    for number, answer in sorted(answers.items()):
        if answer.text:
            place = Frame(file, answer.line)
            place = place_in_prose(place, file, case) if in_cells else place
            written = WrittenAnswer(number, shorten(answer.text, LONGEST_ANSWER), place)
            result.answers.append(written)
    return result


def _scored(
    criterion: AnswersCriterion, header: list[Problem] | None, unanswered: dict[int, Problem]
) -> CriterionResult:
    """`header` is None where no header is asked for."""
    parts = [] if header is None else [Part("header", "The header is filled in", header)]
    for number in range(1, criterion.questions + 1):
        problems = [unanswered[number]] if number in unanswered else []
        parts.append(Part(f"answer_{number}", f"Answer {number} is there", problems))
    return score_named_parts(criterion, parts)


def _starter(file: str, case: Case) -> str:
    path = case.assignment.folder / "starter" / file
    return decode(path.read_bytes()).text if path.is_file() else ""


def _labels(criterion: AnswersCriterion, case: Case) -> tuple[str, ...]:
    declared = declaration(case.submission, case.assignment.settings.pairs)
    is_a_pair = declared is not None and len(declared.people) > 1
    return criterion.header + (criterion.pair_header if is_a_pair else ())


def _unanswered(file: str, numbers: range, answers: dict[int, Answer]) -> dict[int, Problem]:
    found: dict[int, Problem] = {}
    if absent := [number for number in numbers if number not in answers]:
        problem = Problem(
            cause="documentation",
            message=f"{file} has no answer numbered {listed(map(str, absent), 20)}.",
            hint=f"Begin each answer on a new line with its number, such as `{absent[0]}.`",
        )
        found |= dict.fromkeys(absent, problem)
    if empty := [number for number in sorted(answers) if not answers[number].text]:
        questions = f"{plural('question', len(empty))} {listed(map(str, empty), 20)}"
        problem = Problem(
            cause="documentation",
            message=f"{file} leaves {questions} unanswered.",
            hint="Write your answer under each question.",
            frames=[Frame(file, answers[empty[0]].line)],
        )
        found |= dict.fromkeys(empty, problem)
    return found
