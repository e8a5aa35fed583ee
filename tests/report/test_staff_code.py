"""The staff page shows all the code, with the review's comments on their lines."""

import re

from msgspec.structs import replace
from report import sample_results as samples

from grader.report.html.student_page import render_student
from grader.results import Adjustment, Frame

FIRST = "code-game~2f~checker.py"


def code_of(result):
    return render_student(samples.RUN, result, staff=True).partition('id="code"')[2]


def test_every_line_has_its_own_anchor_on_the_staff_page_alone():
    sources = {samples.FILE: samples.SOURCE, "a b.txt": samples.MARKUP, "a_b.txt": "x"}
    result = samples.submission(sources=sources)
    code = code_of(result)
    anchors = re.findall(r'class="line" id="([^"]+)"', code)
    assert len(set(anchors)) == 20 and f'href="#{FIRST}-L18"' in code
    assert '<span class="keyword">class</span>' in code and "<script>" not in code
    assert "Direction" not in render_student(samples.RUN, result)


def test_a_comment_follows_its_line_or_else_heads_its_file():
    changes = [
        Adjustment(kind="deduction", points=-2, reason="<Use is>", place=Frame(samples.FILE, 16)),
        Adjustment(kind="comment", reason="Past the end", place=Frame(samples.FILE, 99)),
        Adjustment(kind="comment", reason="Elsewhere", place=Frame("gone.py", 1)),
    ]
    code = code_of(replace(samples.perfect(), adjustments=changes))
    order = ["Past the end", '-L1"', '-L16"', "Deduction \u22122</b> &lt;Use is&gt;", '-L17"']
    assert sorted(order, key=code.index) == order
    assert "Elsewhere" not in code
