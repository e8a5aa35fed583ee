"""Put something that a test saw before the person who marks."""

from grader.testing import host
from grader.text.wording import one_line, shorten

LONGEST_TEXT, LONGEST_REMARK = 2000, 300


def for_marker(text: str, *, urgent: bool = False) -> None:
    """Show `text` on the staff page. With `urgent`, list the student under "Needs a look" too."""
    host.current.for_marker.append(shorten(text, LONGEST_TEXT))
    if urgent:
        host.current.attention.append(shorten(one_line(text), LONGEST_REMARK))
