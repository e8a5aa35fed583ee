"""The page on which a student watches their code: one replay, as large as the screen."""

from functools import partial

from grader.report.html.replay import walk_of
from grader.report.html.svg import sanitise
from grader.report.html.templating import script, template
from grader.results import MOST_WATCHED_STEPS, Picture, Run, SubmissionResult


def render_watch(run: Run, result: SubmissionResult, picture: Picture) -> str:
    return template("watch.html").render(
        run=run,
        result=result,
        picture=picture,
        sanitise=sanitise,
        walk_of=partial(walk_of, most=MOST_WATCHED_STEPS),
        script=script("replay.js"),
    )
