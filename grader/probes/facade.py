"""Show a tester the public side of a class and nothing else, and note what it calls.

The real class is left as it is, so its calls on itself cost nothing extra and are not counted.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any
from weakref import WeakValueDictionary

PRIVATE = "is private. A tester may use public names only"
MOST_ANSWERS, LONGEST_ANSWER = 500, 2000
CONTAINERS = (list, tuple, set, frozenset, dict)
PLAIN = frozenset({bool, int, float, type(None)})
NOT_FORWARDED = frozenset(
    {"__init__", "__new__", "__del__", "__getattr__", "__getattribute__", "__setattr__"}
)


class Facade:
    def __init__(self, real: type) -> None:
        self.called: set[str] = set()
        self.answers: set[str] = set()  # texts that the class gave, which a tester may repeat
        self.depth = 0  # above 0 while the class's own code runs
        self.refusal: AttributeError | None = None  # of the latest private name
        self._real = real
        self._fronts: WeakValueDictionary[int, Any] = WeakValueDictionary()
        slots = {"__slots__": ("behind", "__weakref__"), "__module__": real.__module__}
        self.front: Any = type(real.__name__, (), slots)
        slot = vars(self.front)["behind"]
        delattr(self.front, "behind")  # the slot remains, but no name leads to it
        self._behind, self._put_behind = slot.__get__, slot.__set__
        for name, member in self._members().items():
            setattr(self.front, name, member)

    def forward(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        front, behind, note = self.front, self._behind, self.called.add

        def forwarded(*arguments: Any, **keywords: Any) -> Any:
            note(name)
            inner = [behind(one) if isinstance(one, front) else one for one in arguments]
            if keywords:
                keywords = {
                    k: behind(v) if isinstance(v, front) else v for k, v in keywords.items()
                }
            self.depth += 1
            try:
                result = function(*inner, **keywords)
            finally:
                self.depth -= 1
            return result if type(result) in PLAIN else self._outward(result)

        forwarded.__name__ = forwarded.__qualname__ = name
        return forwarded

    def _members(self) -> dict[str, Any]:
        members = {
            "__init__": self._constructor(),
            "__getattr__": lambda front, name: self._outward(self._get(front, name)),
            "__setattr__": lambda front, name, value: self._set(front, name, value),
        }
        for owner in reversed(self._real.__mro__[:-1]):
            for name, member in vars(owner).items():
                if is_public(name) or (is_special(name) and is_method(member)):
                    members[name] = self._member(name, member)
        if self._real.__hash__ is None:
            members["__hash__"] = None
        return members

    def _member(self, name: str, member: Any) -> Any:
        if isinstance(member, staticmethod | classmethod):
            return staticmethod(self.forward(name, getattr(self._real, name)))
        if is_method(member):
            return self.forward(name, member)
        if hasattr(type(member), "__get__"):  # a property or a slot
            return property(self.forward(name, lambda real: getattr(real, name)))
        return member

    def _constructor(self) -> Callable[..., None]:
        build = self.forward("__init__", lambda *a, **k: Built(self._real(*a, **k)))

        def construct(front: Any, /, *arguments: Any, **keywords: Any) -> None:
            self._join(front, build(*arguments, **keywords).real)

        return construct

    def _get(self, front: Any, name: str) -> Any:
        if not is_public(name):
            self.refusal = AttributeError(f"{self._real.__name__}.{name} {PRIVATE}.")
            raise self.refusal
        return getattr(self._behind(front), name)

    def _set(self, front: Any, name: str, value: Any) -> None:
        if type(front) is not self.front and not hasattr(self.front, name):
            object.__setattr__(front, name, value)  # the data of a tester's own subclass
        elif is_public(name):
            self.called.add(name)
            setattr(self._behind(front), name, value)
        else:
            self._get(front, name)

    def _join(self, front: Any, real: Any) -> Any:
        self._put_behind(front, real)
        self._fronts[id(real)] = front
        return front

    def _outward(self, value: Any) -> Any:
        if isinstance(value, self._real):
            known = self._fronts.get(id(value))
            return self._join(object.__new__(self.front), value) if known is None else known
        if type(value) is str:
            self._note_answer(value)
        elif type(value) in CONTAINERS and len(value) <= MOST_ANSWERS:
            for item in (*value, *(value.values() if type(value) is dict else ())):
                if type(item) is str:
                    self._note_answer(item)
        return value

    def _note_answer(self, text: str) -> None:
        if len(self.answers) < MOST_ANSWERS:
            self.answers.add(text[:LONGEST_ANSWER])


class Built:
    """Carries a new object past the step that would give it a second front."""

    def __init__(self, real: Any) -> None:
        self.real = real


def is_public(name: str) -> bool:
    return not name.startswith("_")


def is_special(name: str) -> bool:
    return name[:2] == name[-2:] == "__" and name not in NOT_FORWARDED


def is_method(member: object) -> bool:
    """Decorated methods too, such as those behind `functools.cache`."""
    binds = callable(member) and hasattr(type(member), "__get__")
    return isinstance(member, FunctionType) or (binds and not isinstance(member, staticmethod))
