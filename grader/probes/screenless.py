"""Let turtle programs and plots run with no screen.

The library's own `turtle` does the geometry. Only the `tkinter` that it sees is a stand-in.
"""

import builtins
import itertools
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

PLOTS_IN_MEMORY = ("MPLBACKEND", "Agg")
LIBRARY = os.path.dirname(os.__file__)  # noqa: PTH120
SCREEN_WIDTH, SCREEN_HEIGHT = 1920, 1080
COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,4}|[a-z][a-z ]*\d*", re.IGNORECASE)


class TclError(Exception):
    pass


class Widget:
    """It keeps its options, and draws nothing."""

    _numbers = itertools.count(1)

    def __init__(self, master: object = None, **options: Any) -> None:
        self._options = {"width": SCREEN_WIDTH // 2, "height": SCREEN_HEIGHT * 3 // 4, **options}
        self._points: dict[int, list[float]] = {}

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **options: None

    @property
    def tk(self) -> "Widget":
        return self

    def winfo_toplevel(self) -> "Widget":
        return self

    def config(self, **options: Any) -> None:
        self._options |= options

    def cget(self, option: str) -> Any:
        return self._options.get(option, "")

    configure, __getitem__ = config, cget

    def winfo_width(self) -> int:
        return int(self._options["width"])

    def winfo_height(self) -> int:
        return int(self._options["height"])

    def winfo_screenwidth(self) -> int:
        return SCREEN_WIDTH

    def winfo_screenheight(self) -> int:
        return SCREEN_HEIGHT


class Root(Widget):
    def geometry(self, place: str = "") -> None:
        if size := re.match(r"(\d+)x(\d+)", place):
            self.config(width=int(size[1]), height=int(size[2]))


class Frame(Widget):
    """It fills its window."""

    def __init__(self, master: Widget, **options: Any) -> None:
        super().__init__()
        self._options = master._options


class Canvas(Widget):
    def create_line(self, *points: Any, **options: Any) -> int:
        number = next(self._numbers)
        self._points[number] = [0.0, 0.0]
        return number

    create_polygon = create_image = create_oval = create_rectangle = create_line

    def create_text(self, x: float, y: float, **options: Any) -> int:
        number = self.create_line()
        self._points[number] = [x, y]
        return number

    def coords(self, item: int, *points: Any) -> list[float]:
        return self._points.get(item, [])

    def bbox(self, item: int) -> tuple[float, float, float, float]:
        """Text has no width."""
        x, y = self.coords(item)
        return x, y, x + 2, y

    def find_all(self) -> tuple[int, ...]:
        return tuple(self._points)

    def delete(self, item: Any) -> None:
        self._points.pop(item, None)

    def winfo_rgb(self, colour: str) -> tuple[int, int, int]:
        if not COLOUR.fullmatch(colour):
            raise TclError(f'unknown color name "{colour}"')
        return 0, 0, 0

    def after(self, milliseconds: int, *call: object) -> None:
        """No time passes, and no timer fires."""

    def _idle(self, *arguments: Any, **options: Any) -> None:
        pass

    # Named, since turtle hands on only those methods of a canvas that its class has.
    itemconfigure = itemconfig = tag_raise = tag_lower = tag_bind = tag_unbind = _idle
    bind = unbind = focus_force = postscript = type = update = _idle


class Dialogs:
    """They read the keyboard."""

    @staticmethod
    def askstring(title: str, prompt: str, **options: Any) -> str:
        return input(prompt)

    @staticmethod
    def askfloat(title: str, prompt: str, **options: Any) -> float:
        return float(input(prompt))


def stand_in_for_tkinter() -> ModuleType:
    module = ModuleType("tkinter")
    vars(module).update(Tk=Root, Frame=Frame, Canvas=Canvas, Scrollbar=Widget, PhotoImage=Widget)
    vars(module).update(TclError=TclError, simpledialog=Dialogs, mainloop=lambda: None)
    vars(module).update({name: name.lower() for name in ("HORIZONTAL", "ROUND", "SUNKEN")})
    return module


class TurtleLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        tkinter = stand_in_for_tkinter()

        def import_(name: str, *arguments: Any) -> Any:
            return tkinter if name == "tkinter" else builtins.__import__(name, *arguments)

        vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_}
        super().exec_module(module)


class TurtleFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        spec = library_turtle() if name == "turtle" else None
        if spec:
            spec.loader = TurtleLoader(name, str(spec.origin))
        return spec


def library_turtle() -> ModuleSpec | None:
    """None if another module of that name comes first, such as the assignment's own."""
    spec = PathFinder.find_spec("turtle")
    return spec if spec and os.path.dirname(str(spec.origin)) == LIBRARY else None  # noqa: PTH120


def draw_nowhere() -> None:
    sys.meta_path.insert(0, TurtleFinder())
    os.environ.update([PLOTS_IN_MEMORY])
