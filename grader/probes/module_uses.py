"""Watch a running program, and report which of its modules touch which."""

import enum
import runpy
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

MOST_USES = 2000
CO_NEWLOCALS = 2  # set for functions, and not for the body of a module or a class


class UseTracker:
    """Each use is reported at once, so that none is lost if the program has to be killed."""

    def __init__(self, owners: dict[str, str], report: Callable[..., object]) -> None:
        """`owners` has, for a file's path, the module that it counts as, or "" if several."""
        self._owners, self._report = owners, report
        self._classes: dict[type, str] = {}
        self._methods: dict[CodeType, str] = {}  # the name of each one's class
        self._seen: set[tuple[object, ...]] = set()

    def run(self, program: str) -> bool:
        """Whether it ended well."""
        vars(time).update(sleep=lambda seconds: None)
        threading.setprofile(self._on_event)
        sys.setprofile(self._on_event)
        try:
            runpy.run_module(program, run_name="__main__", alter_sys=True)
        except SystemExit as stop:
            return stop.code in (None, 0)
        finally:
            sys.setprofile(None)
        return True

    def _on_event(self, frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if not (module := self._owners.get(code.co_filename)):
            return
        if event == "return" and code.co_name == "<module>":
            self._watch_classes(frame.f_globals, module)
        elif event == "return":
            self._note_held(frame.f_back, value)
        elif event == "call" and code.co_flags & CO_NEWLOCALS and not self._was_looked_up(code):
            how = "makes" if code.co_name in ("__init__", "__new__") else "uses"
            self._note(frame.f_back, how, module, self._methods.get(code, ""), code.co_name)

    def _was_looked_up(self, code: CodeType) -> bool:
        """An ordinary method counts against whoever fetched it, who may be a go-between."""
        return code in self._methods and not code.co_name.startswith("__")

    def _watch_classes(self, names: dict[str, Any], module: str) -> None:
        for cls in list(names.values()):
            is_new = isinstance(cls, type) and cls not in self._classes
            if is_new and cls.__module__ == names["__name__"] and not issubclass(cls, enum.Enum):
                self._classes[cls] = module
                for member in vars(cls).values():
                    if isinstance(code := getattr(member, "__code__", None), CodeType):
                        self._methods[code] = cls.__name__
                self._watch_attributes(cls, module)

    def _watch_attributes(self, cls: Any, module: str) -> None:
        get, put = cls.__getattribute__, cls.__setattr__

        def on_get(target: Any, name: str) -> Any:
            value = get(target, name)
            if not name.endswith("__") or name == "__dict__":
                frame = sys._getframe(1)
                if type(target) is cls or name in vars(cls):
                    self._note(frame, "uses", module, cls.__name__, name)
                self._note_held(frame, value)
            return value

        def on_set(target: Any, name: str, value: Any) -> None:
            put(target, name, value)
            is_data = not hasattr(getattr(cls, name, None), "__set__")
            self._note(sys._getframe(1), "sets" if is_data else "uses", module, cls.__name__, name)

        cls.__getattribute__, cls.__setattr__ = on_get, on_set

    def _note_held(self, frame: FrameType | None, value: object) -> None:
        if module := self._classes.get(type(value)):
            self._note(frame, "holds", module, type(value).__name__, "")

    def _note(self, frame: FrameType | None, how: str, module: str, cls: str, name: str) -> None:
        # The library, and a helper that several modules share, act for whoever called them.
        while frame and not self._owners.get(frame.f_code.co_filename):
            frame = frame.f_back
        if frame is None:
            return
        path = frame.f_code.co_filename
        if self._owners[path] == module and how != "sets":
            return
        use = (path, frame.f_lineno or 1, frame.f_code.co_name, how, module, cls, name)
        if use not in self._seen and len(self._seen) < MOST_USES:
            self._seen.add(use)
            self._report(*use)
