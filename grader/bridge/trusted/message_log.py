"""All that was said to one sandbox and by it, to see whether another says the very same."""

from dataclasses import dataclass, field
from typing import Any

from grader.bridge.channel import Channel, Closed, Garbled, to_json

TIME_SPENT = 3  # the one field of a reply that differs from run to run
MOST_BYTES = 32 << 10  # the requests are sent at once, so they must fit into a pipe


@dataclass
class Log:
    requests: bytes = b""
    replies: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return len(self.requests) + sum(map(len, self.replies)) <= MOST_BYTES

    def is_repeated_on(self, channel: Channel) -> bool:
        try:
            channel.write(self.requests)
            return all(_comparable(channel.receive()) == reply for reply in self.replies)
        except (Closed, Garbled):
            return False


class LoggedChannel(Channel):
    def __init__(self, incoming: int, outgoing: int, log: Log) -> None:
        super().__init__(incoming, outgoing)
        self._log = log

    def write(self, data: bytes) -> None:
        if self._log.is_whole:
            self._log.requests += data
        super().write(data)

    def receive(self) -> Any:
        message = super().receive()
        if self._log.is_whole:
            self._log.replies.append(_comparable(message))
        return message


def _comparable(message: object) -> str:
    """As text, in which 1, 1.0 and true differ."""
    if type(message) is not list:
        raise Garbled("not a message")
    try:
        return to_json([*message[:TIME_SPENT], *message[TIME_SPENT + 1 :]])
    except RecursionError:
        raise Garbled("not JSON") from None
