"""Let a suite put many cases in one call, where nobody will be shown how that failed."""

from grader.testing import host


def may_batch() -> bool:
    """Whether the grader runs this test again, with the answer False, if it now fails.

    So it may check many cases at once with a bare `assert`, and leave pictures to the second run.
    """
    host.current.has_batched = host.current.allows_batches
    return host.current.allows_batches
