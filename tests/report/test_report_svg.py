"""Only plain shapes and text get from a picture into a page."""

import pytest

from grader.report.html.svg import sanitise


def drawing(inside):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 40">{inside}</svg>'


def test_shapes_and_text_are_kept():
    inside = '<g transform="translate(1, 2)" fill="currentColor"><text x="1">a &lt; b</text></g>'
    assert sanitise(drawing(inside)) == (f'<svg viewBox="0 0 90 40">{inside}</svg>', 90)


def test_a_fixed_size_becomes_a_scalable_one():
    assert sanitise('<svg width="120px" height="30"/>') == ('<svg viewBox="0 0 120 30"></svg>', 120)


def test_a_picture_cannot_borrow_the_styles_of_the_page():
    assert "<rect></rect>" in sanitise(drawing('<rect class="score" id="gates"/>')).markup


def test_character_data_stays_text():
    assert "<b>" not in sanitise(drawing("<title><![CDATA[</title><b>]]></title>")).markup


@pytest.mark.parametrize(
    "svg",
    [
        drawing("<script>alert(1)</script>"),
        drawing("<style>*{}</style>"),
        drawing("<foreignObject/>"),
        drawing('<image href="x.png"/>'),
        drawing('<text href="x"/>'),
        drawing('<rect onclick="f()"/>'),
        drawing('<rect style="position: fixed"/>'),
        drawing('<rect fill="url(x)"/>'),
        drawing('<rect fill="URL (#x)"/>'),
        drawing('<rect fill="u\\72l(x)"/>'),
        drawing('<rect fill="urlrgb((x)"/>'),
        drawing("<rect fill='red\" onclick=\"f'/>"),
        drawing("<desc><title/></desc>"),
        drawing("<text>\ud800</text>"),
        drawing("<g>" * 100 + "</g>" * 100),
        '<!DOCTYPE svg [<!ENTITY a "b">]>' + drawing("&a;"),
        '<svg viewBox="0 0 nan 1"/>',
        '<svg viewBox="0 0 1 99999"/>',
        "<svg/>",
        "<rect/>",
        "<svg",
        "",
    ],
    ids=lambda svg: ascii(svg[-40:]),
)
def test_anything_else_is_refused(svg):
    assert sanitise(svg) is None
