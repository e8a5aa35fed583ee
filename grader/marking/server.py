"""Serve the marking app on this machine alone, until it is interrupted."""

import gc
import logging
import os
import secrets
import signal
import socket
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from grader.errors import InputError
from grader.marking.app import create_app
from grader.marking.reporter import Reporter
from grader.marking.state import Marking

LOOPBACK = "127.0.0.1"


def serve(folder: Path, port: int, marker: str, announce: Callable[[str], None]) -> str:
    """`announce` is given the address. Return why the pages are behind the sheet, if they are."""
    gc.set_threshold(100_000)  # a sheet is thousands of rows, and collecting would double a save
    marking = Marking(folder, marker)
    marking.look()
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        why = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"Port {port} cannot be used: {why}. Choose another with --port."
        ) from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    reporter = Reporter(marking)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # quick keys are no overload
    server = create_server(create_app(marking, reporter, token, port), sockets=[listener])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    reporter.start()
    try:
        announce(f"http://{LOOPBACK}:{port}/{token}/")
        server.run()  # returns on Ctrl-C
    finally:
        server.close()
        reporter.finish()
    return reporter.problem
