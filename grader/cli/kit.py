"""The command that writes what students are given."""

from pathlib import Path

import click

from grader.cli.options import portable_option


@click.command()
@click.argument("assignment")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    required=True,
    help="A new or empty folder.",
)
@portable_option
def kit(assignment: str, output: Path, portable: bool) -> int:
    """Write what students are given: the starter, the public checks and the self-test."""
    from grader.handout.kit.building import write_kit
    from grader.loading import load_assignment
    from grader.report.terminal.console import Console
    from grader.sandbox.machine import probe

    files = write_kit(load_assignment(assignment), output, probe(portable=portable))
    console = Console()
    console.say(f"Wrote the kit to {output}. Besides the engine, students can read:")
    by_folder: dict[str, list[str]] = {}
    for name in sorted(name for name in files if not name.startswith(".")):
        folder, _, file = name.rpartition("/")
        by_folder.setdefault(folder or ".", []).append(file)
    for folder, names in sorted(by_folder.items()):
        console.say(", ".join(names), indent=2, label=f"{folder}/  ")
    console.say("Hand out the whole folder, with its .grader folder. Students run selftest.py.")
    return 0
