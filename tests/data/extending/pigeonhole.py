"""An invented LMS, whose download has a file named `pigeonhole~LOGIN~FILE` for each student."""

import re

from grader.lms.columns import score_columns
from grader.lms.model import FEEDBACK_PAGE, Attempt, FeedbackFormat, GradebookFormat, Lms
from grader.results import HandIn, Identity

SCORE_HEADER = re.compile(r"(?P<title>.*) \{(?P<points>\d+)\}")


def read(folder):
    found = filter(None, (re.fullmatch(r"pigeonhole~(\w+)~(.+)", name) for name in folder.names))
    return [
        Attempt({name[1]: Identity(login=name[1])}, {name[0]: name[2]}, HandIn(label=name[1]))
        for name in found
    ]


LMS = Lms(
    name="Pigeonhole",
    read=read,
    id_field="login",
    gradebook=GradebookFormat(
        recognises=lambda table: any(map(SCORE_HEADER.fullmatch, table.header)),
        columns=lambda table: score_columns(table, SCORE_HEADER),
    ),
    feedback=FeedbackFormat(lambda who, hand_in: f"{who.login}~{FEEDBACK_PAGE}", "Post it."),
)
