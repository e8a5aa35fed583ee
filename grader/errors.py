"""The two ways in which grading itself can go wrong. Neither is ever a student's zero."""

GO_ON = "Finished results are kept, and the same command goes on from there."


class InputError(Exception):
    """Bad usage or input. The message names the cause and the remedy."""


class GraderError(Exception):
    """The grader, the machine or the assignment's suite failed while judging."""
