"""Read file names as UTF-8 in any locale, as the workers do, so that ids are the same anywhere."""

import os
import sys


def restart_in_utf8() -> None:
    """Python fixes the encoding of file names as it starts, so only a new start can change it."""
    if os.name != "posix" or sys.getfilesystemencoding() == "utf-8" or sys.flags.utf8_mode:
        return
    options, arguments = sys.orig_argv[1:], sys.argv[1:]
    is_the_command = bool(arguments) and options[-len(arguments) :] == arguments
    if is_the_command and not any(option.startswith(("utf8=", "-Xutf8=")) for option in options):
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *options])
