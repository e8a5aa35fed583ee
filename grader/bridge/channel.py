"""Messages over a pair of pipes: a mark, a length, and that many bytes of JSON."""

import json
import struct
from json.encoder import encode_basestring
from os import read, write  # bound now, so that a suite's patches do not reach them
from typing import Any

MARK = b"\xb1\x1d"
HEADER = struct.Struct("<2sI")
MOST_BYTES = 16 << 20
CHUNK = 1 << 16

to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
if make_encoder := getattr(json.encoder, "c_make_encoder", None):
    # Otherwise one is made for each message, which takes longer than a short message does.
    pieces_of = make_encoder(None, None, encode_basestring, None, ":", ",", False, False, True)
    to_json = lambda o: "".join(pieces_of(o, 0))  # noqa: E731
from_json = json.JSONDecoder().raw_decode


class Closed(Exception):
    """The other side has gone."""


class Garbled(Exception):
    """What arrived is not a message."""


class TooLarge(Exception):
    """A value is beyond what may cross."""


def framed(message: list[Any]) -> bytes:
    body = to_json(message).encode("utf-8", "surrogatepass")
    if len(body) > MOST_BYTES:
        raise TooLarge(f"it takes more than {MOST_BYTES >> 20} MB")
    return HEADER.pack(MARK, len(body)) + body


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._buffer = bytearray()
        self.last_size = 0  # of the latest message received, in bytes

    def send(self, message: list[Any]) -> int:
        """Returns the number of bytes."""
        data = framed(message)
        self.write(data)
        return len(data) - HEADER.size

    def write(self, data: bytes) -> None:
        try:
            done = write(self._outgoing, data)
            while done < len(data):
                done += write(self._outgoing, memoryview(data)[done:])
        except OSError:
            raise Closed from None

    def receive(self) -> Any:
        self._fill(HEADER.size)
        mark, size = HEADER.unpack_from(self._buffer)
        if mark != MARK or size > MOST_BYTES:
            raise Garbled("no header")
        self.last_size = size
        if len(self._buffer) < HEADER.size + size:
            self._fill(HEADER.size + size)
        body = self._buffer[HEADER.size : HEADER.size + size]
        del self._buffer[: HEADER.size + size]
        try:
            return from_json(body.decode("utf-8", "surrogatepass"))[0]
        except (ValueError, RecursionError):
            raise Garbled("not JSON") from None

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            try:
                chunk = read(self._incoming, CHUNK)
            except OSError:
                raise Closed from None
            if not chunk:
                raise Closed
            self._buffer += chunk
