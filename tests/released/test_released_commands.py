"""Every command line that release 0.1.0 took is still taken."""

import click
import pytest

from grader.cli import commands

# As in a usage line: brackets mark what may be left out, and "=" an option that takes a value.
RELEASED = {
    "": "[--version]",
    "check": "[ASSIGNMENT] [PATH] [--only=] [--open] [--portable]",
    "doctor": "[--portable]",
    "export": "DIR [--gradebook=] [-o/--output=] [--column=] [--points=] [--feedback=] "
    "[--sources=]",
    "grade": "ASSIGNMENT SOURCE [-o/--output=] [--roster=] [--only=] [-j/--jobs=] [--afresh] "
    "[--unconfined] [--scheduler=] [--portable]",
    "gradescope": "ASSIGNMENT [-o/--output=] [--unconfined]",
    "kit": "ASSIGNMENT -o/--output= [--portable]",
    "new": "DIR",
    "pack": "[ASSIGNMENT] [PATH] [-o/--output=] [--open] [--portable]",
    "report": "DIR",
    "verify": "ASSIGNMENT [--mutants] [-j/--jobs=] [--portable]",
}


def parameters_of(name):
    context = click.Context(commands, **commands.context_settings)
    command = commands.get_command(context, name) if name else commands
    assert command, f"`grader {name}` is gone"
    return command.get_params(click.Context(command, parent=context))


def is_required(word):
    return not word.startswith("[")


@pytest.mark.parametrize("name", RELEASED, ids=lambda name: name or "grader")
def test_a_command_keeps_its_arguments_and_flags(name):
    words = [*RELEASED[name].split(), "[-h/--help]"]
    parameters = parameters_of(name)

    # An argument's name is never typed, so only its place counts.
    wanted = [(is_required(word), 1) for word in words if "-" not in word]
    arguments = [one for one in parameters if isinstance(one, click.Argument)]
    assert [(one.required, one.nargs) for one in arguments[: len(wanted)]] == wanted
    added = arguments[len(wanted) :]

    options = [one for one in parameters if isinstance(one, click.Option)]
    for word in (word for word in words if "-" in word):
        spellings = set(word.strip("[]=").split("/"))
        option = next((one for one in options if spellings <= set(one.opts)), None)
        assert option, f"{word} is gone"
        values = 0 if option.is_flag or option.count else option.nargs
        assert (values, option.required) == (word.count("="), is_required(word)), word
        options.remove(option)

    assert [one.name for one in added + options if one.required] == []
