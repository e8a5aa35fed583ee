"""The drawings of a failed case."""

from xml.etree import ElementTree

from littlejohns.assignment_code import HIDDEN, module, public

Scene = module("board_scene").Scene
draw_ascii = module("board_ascii").draw_ascii
draw_svg = module("board_svg").draw_svg


def scene_of(case, checked=()):
    return Scene(case.layout, case.start, case.faults, frozenset(checked))


def test_the_text_form():
    case = next(case for case in public.REVERSE if case.file == "game05.txt")
    assert draw_ascii(scene_of(case, [(4, 1), (3, 1)])).splitlines() == [
        "    c1  c2  c3  c4",
        "r1   2 - 3   3 - 5",
        "     X",
        "r2   6   .   .   5",
        "     |           |",
        "r3  (1)  .   .   4",
        "",
        "r4  (1)-[6]  6 - 4",
        "",
        "- |  attached",
        "[n]  starting tile",
        "(n)  checked by your code",
        " X   numbers clash",
    ]


def test_every_board_fits_a_terminal_with_no_tile_or_fault_lost():
    for case in HIDDEN["reverse"]:
        scene = scene_of(case, case.layout.numbers)
        text = draw_ascii(scene)
        assert text.isascii()
        assert max(map(len, text.splitlines())) <= 80
        assert text.count("X") >= len(case.faults) + bool(case.faults)
        for between in *case.layout.pairs, *case.faults:
            assert any(strip.holds(*between) for strip in scene.strips())


def test_the_svg_is_plain_shapes_and_shows_each_tile():
    case = public.CONTRAST
    root = ElementTree.fromstring(draw_svg(scene_of(case, [case.start]), "a < b"))
    tags = [element.tag.partition("}")[2] for element in root.iter()]
    assert set(tags) == {"svg", "title", "g", "rect", "circle", "path", "text"}
    assert not {"style", "class", "id"} & {name for node in root.iter() for name in node.attrib}
    numbers = [node.text for node in root.iter() if node.get("font-size") == "25"]
    assert numbers == [str(number) for _, number in sorted(case.layout.numbers.items())]
    assert root[0].text == "a < b"
    assert {"attached pair", "starting tile", "checked", "numbers clash"} <= set(root.itertext())
