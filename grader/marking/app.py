"""The routes of the marking app, and the checks on every request."""

import hmac
from typing import Any

import flask
import msgspec
from flask import Response, request

from grader.errors import InputError
from grader.marking.reporter import Reporter
from grader.marking.screen import Asked, screen_for, still_unmarked
from grader.marking.state import Marking
from grader.report.html.student_page import render_student
from grader.report.html.templating import script, template
from grader.review.editing import Change, SheetChanged

MOST_BYTES = 16 * 2**20  # of a request
_SCRIPTS = (
    "mark.js",
    *(f"mark_{part}.js" for part in ("drawing", "lines", "decisions", "editor", "keys")),
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page has the rest of its own
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the token is in the address
    "X-Content-Type-Options": "nosniff",
}


def create_app(marking: Marking, reporter: Reporter, token: str, port: int) -> flask.Flask:
    """The token is the first part of every path. A cookie would go to every port of this host."""
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES

    @app.before_request
    def guard() -> Response | None:
        why = _why_refused(token, port)
        return Response(why, 403, mimetype="text/plain") if why else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> Response:
        return _json({"error": str(error), "changed": isinstance(error, SheetChanged)}, 409)

    @app.errorhandler(OSError)
    def fail(error: OSError) -> Response:
        what = "Not saved" if request.method == "POST" else "A file cannot be read"
        return _json({"error": f"{what}: {error.strerror or error} ({error.filename})."}, 500)

    @app.get(f"/{token}/")
    def page() -> str:
        title = marking.course.grading.run.title
        return template("mark.html").render(title=title, script=script("class_find.js", *_SCRIPTS))

    @app.get(f"/{token}/screen")
    def screen() -> Response:
        given = request.args
        asked = Asked(given.get("view", ""), given.get("unit", ""), bool(given.get("hide")))
        with marking.lock:
            marking.look()
            return _json(screen_for(marking, asked))

    @app.get(f"/{token}/status")
    def status() -> Response:
        with marking.lock:
            marking.look()
            version = marking.version
        current = reporter.is_current
        return _json({"version": version, "current": current, "problem": reporter.problem})

    @app.get(f"/{token}/unmarked")
    def unmarked() -> Response:
        with marking.lock:
            marking.look()
            return _json(still_unmarked(marking, request.args.get("criterion", "")))

    @app.get(f"/{token}/report")
    def report() -> str:
        student = request.args.get("student", "")
        with marking.lock:
            marking.look()
            if student not in marking.course.credits:
                flask.abort(404)
            result = marking.course.reviewed(student, marking.decisions_of(student)).result
            run = marking.course.grading.run
        return render_student(run, result, staff=True)

    @app.post(f"/{token}/save")
    def save() -> Response:
        try:
            changes = msgspec.json.decode(request.get_data(), type=list[_Change])
        except (msgspec.DecodeError, UnicodeError) as error:
            return _json({"error": f"Not saved, as the request cannot be read: {error}"}, 400)
        with marking.lock:
            if student := request.args.get("student"):
                marking.course.require_same_work(student, request.args.get("fingerprint", ""))
            undo = marking.save([Change(one.old, _tidied(one.new)) for one in changes])
        return _json({"undo": [one._asdict() for one in undo]})

    return app


class _Change(msgspec.Struct):
    old: dict[str, str] | None = None
    new: dict[str, str] | None = None


def _tidied(cells: dict[str, str] | None) -> dict[str, str] | None:
    """As they will be read back, so that an undo finds them."""
    plain = {
        name: text.replace("\r\n", "\n").replace("\r", "\n") for name, text in (cells or {}).items()
    }
    plain = {name: text.replace("\0", "").strip() for name, text in plain.items()}
    return {name: text for name, text in plain.items() if text} or None


def _why_refused(token: str, port: int) -> str:
    # A browser leaves the usual port out.
    hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
    host = request.headers.get("Host", "")
    if host not in hosts:
        return "This is served to 127.0.0.1 alone."
    origin, own = request.headers.get("Origin"), f"http://{host}"
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    is_opening = request.headers.get("Sec-Fetch-Dest") == "document" and request.method == "GET"
    if origin not in (None, own) or (is_foreign and not is_opening):
        return "Requests from other pages are refused."
    given = request.path.removeprefix("/").partition("/")[0]
    if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
        return "Open the whole address that `grader mark` printed. It is new at each start."
    return ""


def _json(data: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(data), status, mimetype="application/json")
