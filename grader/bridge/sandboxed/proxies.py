"""The sandbox's proxies for the suite's functions, classes and objects."""

import builtins
import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from grader.bridge.protocols import OF_CLASSES

# Asks the judge to use one of its objects: its number, the operation, arguments and keywords.
Use = Callable[[int, str, tuple[Any, ...], dict[str, Any]], Any]
JUDGES_MEMO = "the judge's memo"


class ProxyMaker:
    def __init__(self, use: Use, numbers: Mapping[int, int]) -> None:
        self._use = use
        self._numbers = numbers  # by id() of the proxy

    def function(self, number: int, name: str, doc: str | None, module: str) -> object:
        def function(*arguments: Any, **keywords: Any) -> Any:
            return self._use(number, "__call__", arguments, keywords)

        function.__name__ = function.__qualname__ = name
        function.__doc__, function.__module__ = doc, module
        return function

    def single(self, name: str, operations: list[str], spec: type | None) -> object:
        """An object whose class does not cross."""
        body = self._methods(operations)
        if spec is not None:
            body["__class__"] = spec
        return type(name, (), body)()

    def cls(
        self,
        ancestors: list[Any],
        name: str,
        operations: list[str],
        fields: list[tuple[str, bool]] | None,
        match_args: list[str],
    ) -> type:
        body = self._methods(operations) | {"__match_args__": tuple(match_args)}
        if "__setattr__" in operations:
            body["__dict__"] = property(lambda proxy: proxy.__getattr__("__dict__"))
        if fields is not None:
            body["__dataclass_fields__"] = dataclass_fields(fields)
        interfaces = [one for one in ancestors if one.__module__ == "collections.abc"]
        bases = tuple(one for one in ancestors if one not in interfaces)
        made: type = self._metaclass(name, bases, body)
        for interface in interfaces:
            interface.register(made)
        return made

    @functools.cached_property
    def _metaclass(self) -> Any:
        methods = self._methods([*OF_CLASSES, "__getattr__", "__setattr__"])
        return type("type", (type,), {**methods, "__bool__": lambda cls: True})

    def _methods(self, operations: Iterable[str]) -> dict[str, Any]:
        return {
            name: self._deep_copy() if name == "__deepcopy__" else self._method(name)
            for name in operations
        }

    def _method(self, name: str) -> Callable[..., Any]:
        def method(proxy: object, /, *arguments: Any, **keywords: Any) -> Any:
            number = self._numbers.get(id(proxy))
            is_special = name == "__getattr__" and arguments[0][:2] == "__"
            # The library looks for many of these, also in the middle of a message.
            if is_special and arguments[0] != "__dict__":
                raise AttributeError(arguments[0])
            if number is None:
                raise TypeError("the tests' own classes cannot be extended here")
            return self._use(number, name, arguments, keywords)

        return method

    def _deep_copy(self) -> Callable[..., Any]:
        ask = self._method("__deepcopy__")

        def deep_copy(proxy: object, memo: dict[Any, Any]) -> Any:
            copied, memo[JUDGES_MEMO] = ask(proxy, memo.get(JUDGES_MEMO))
            return copied

        return deep_copy


def dataclass_fields(fields: list[tuple[str, bool]]) -> object:
    """What `asdict`, `fields` and `replace` go by."""
    import dataclasses

    described = [(name, object, dataclasses.field(init=in_init)) for name, in_init in fields]
    return vars(dataclasses.make_dataclass("Fields", described))["__dataclass_fields__"]


def instance_of(cls: Any, arguments: list[Any]) -> object:
    if not issubclass(cls, BaseException):
        return object.__new__(cls)
    built_in = next(base for base in cls.__mro__ if base.__module__ == "builtins")
    return new_exception(cls, built_in, arguments)


def proxy_exception(name: str, base: type[BaseException], arguments: list[Any]) -> BaseException:
    return new_exception(
        base if name == base.__name__ else type(name, (base,), {}), base, arguments
    )


def new_exception(cls: Any, base: type[BaseException], arguments: list[Any]) -> BaseException:
    error: BaseException = cls.__new__(cls)
    if vars(builtins).get(base.__name__) is base:
        with contextlib.suppress(TypeError):  # a subclass with arguments of its own
            base.__init__(error, *arguments)
    error.args = tuple(arguments)
    return error
