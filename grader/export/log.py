"""What an export tells the instructor."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.text.wording import one_line


@dataclass
class ExportLog:
    sentences: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by heading
    remedies: dict[str, str] = field(default_factory=dict)  # each follows that heading's list

    def lines(self) -> Iterator[str]:
        yield from map(one_line, self.sentences)
        for heading, items in self.lists.items():
            yield f"{heading} ({len(items):,}):"
            yield from (f"  {one_line(item)}" for item in items)
            yield from filter(None, [self.remedies.get(heading)])
