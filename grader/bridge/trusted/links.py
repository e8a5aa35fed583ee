"""What the judge knows of each proxy. It is kept apart, since a proxy's attributes are all
the student's."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from grader.bridge.protocols import Operation
from grader.results import Problem


class Peer(Protocol):
    """The bridge, as a proxy sees it."""

    @property
    def running(self) -> bool: ...

    def request(self, name: Operation, *arguments: Any) -> Any: ...

    def get(self, target: object, name: str) -> Any: ...

    def call(
        self, function: object, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any: ...

    def disclose(self) -> None: ...

    def refuse(self, problem: Problem) -> BaseException: ...

    def unsupported(self, idiom: str) -> BaseException: ...


@dataclass
class Shape:
    """What a class in the sandbox is like."""

    special: frozenset[str] = frozenset()  # the special methods that it defines itself
    base: type | None = None  # the built-in type of which its instances carry a snapshot
    library_class: type | None = None  # the judge's own copy, if it is a library's
    is_table: bool = False  # it extends NumPy's array, or pandas' frame or series


@dataclass
class Link:
    peer: Peer
    handle: int
    shape: Shape = field(default_factory=Shape)  # for a class, that of its instances
    label: str = ""  # the name by which the suite got it
    asked_for: bool = False  # the suite named this class, or built this instance, itself
    saw_expected: bool = False  # it came of arithmetic with a plain number
    reference: object = None  # the weak reference that ends this link, or the proxy itself


LINKS: dict[int, Link] = {}  # by id() of the proxy


def is_proxy(value: object) -> bool:
    return id(value) in LINKS


def link_of(proxy: object) -> Link:
    return LINKS[id(proxy)]


def shape_of(proxy: object) -> Shape:
    link = LINKS.get(id(type(proxy)))
    return link.shape if link else Shape()


def ask_special(proxy: object, name: str, *arguments: Any) -> Any:
    return link_of(proxy).peer.request("special", proxy, name, *arguments)
