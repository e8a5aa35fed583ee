"""Fit an assignment's limits inside Gradescope's defaults: 10 minutes, 768 MB, half a core."""

from msgspec.structs import replace

from grader.assignment import Assignment

LAST_SECOND = 570  # then the script ends the grader, since Gradescope's own time-out shows nothing
SLOWDOWN = 2  # on half a core, work takes twice its seconds
# What they leave is for starting up and second opinions, and for the judge's memory.
CAPS = {"submission_seconds": (LAST_SECOND - 160) // SLOWDOWN, "memory_mb": 512, "scratch_mb": 64}


def fitted(assignment: Assignment) -> Assignment:
    settings = assignment.settings
    capped = {name: min(getattr(settings.limits, name), cap) for name, cap in CAPS.items()}
    limits = replace(settings.limits, **capped)
    return replace(assignment, settings=replace(settings, limits=limits))


def lowered(assignment: Assignment) -> list[str]:
    """A sentence for each limit that the author raised, and that Gradescope has no room for."""
    limits = assignment.settings.limits
    usual = type(limits)()
    return [
        f"`{name}` is {cap} there, not {getattr(limits, name):g}."
        for name, cap in CAPS.items()
        if getattr(limits, name) > max(cap, getattr(usual, name))
    ]
