"""Which tests each version of otter counts. The samples are model-written."""

import io
import zipfile

import pytest
from courses.drafting import drafted
from ipynb import notebook


def question(name, points, mark="OK_FORMAT = True\n"):
    cases = [{"code": ">>> x > 0\nTrue"}, {"code": ">>> x\n5"}]
    return f"{mark}test = { ({'name': name, 'points': points, 'suites': [{'cases': cases}]})!r}"


def source(mark, *checked):
    tests = {f"tests/q{n}.py": question("Question", n, mark) for n in (1, 2, 4)}
    return tests | {"hw.ipynb": notebook("x = 5", *(f"grader.check({q!r})" for q in checked))}


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("requirements.txt", text)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("checked", "points"), [((), 4), (("q4", "q2", "q1"), 1), (("q1", "q4"), 2)]
)
def test_of_tests_with_one_name_the_last_to_run_counts(tmp_path, checked, points):
    draft = drafted(tmp_path, source("OK_FORMAT = True\n", *checked))
    assert [one["points"] for one in draft.criteria] == [points]
    assert [path for path in draft.written if "tests/" in path] == [f"tests/q{points}.py"]
    assert ["same `name`" in one.why for one in draft.left_out] == [True]


@pytest.mark.parametrize(
    "beside",
    [{}, {"requirements.txt": "otter-grader==2.1.0\nnumpy==1.16"}, {"autograder.zip": b"no zip"}],
)
def test_older_tests_all_count_whatever_their_names(tmp_path, beside):
    (criterion,) = drafted(tmp_path, source("") | beside).criteria
    assert (criterion["points"], criterion["all_or_nothing"]) == (7, False)


@pytest.mark.parametrize(
    "beside",
    [
        {"requirements.txt": "-r more.txt\notter_grader==1.1.6  # pinned"},
        {"autograder.zip": zipped("numpy\notter-grader==1.1.6")},
    ],
)
def test_under_the_first_version_a_question_is_all_or_nothing(tmp_path, beside):
    criteria = drafted(tmp_path, source("") | beside).criteria
    assert [(one["only"], one["points"], one["all_or_nothing"]) for one in criteria] == [
        ([f"q{n}"], n, True) for n in (1, 2, 4)
    ]
