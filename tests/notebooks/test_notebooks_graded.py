"""Notebooks and exported scripts, through the real command and sandbox."""

import io
import zipfile

import pytest
from harness import build, grade, grade_folder, run, settings
from ipynb import Markdown, notebook, printed

from grader.lms.people import id_key, squashed

pytestmark = pytest.mark.slow

F, G = "def f():\n    return 1", "def g():\n    return 2"
SUITE = """
    import work
    def test_f():
        assert work.f() == 1
    def test_g():
        assert work.g() == 2
"""
TOML = settings(
    '[gates]\nforbidden_names = ["system", "eval"]\n[limits]\nimport_seconds = 0.3',
    'all_or_nothing = false\n[[criteria]]\nid = "essay"\nkind = "manual"\npoints = 5',
    files=["work.ipynb"],
)
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')\n!pip install x"


def work(*cells, **options):
    return {"work.ipynb": notebook(*cells, **options)}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


RIGHT = {
    "magics": work("%matplotlib inline", f"%%time\n{F}", G, "display(f())\nget_ipython().x('y')"),
    "colab": work(f"{COLAB}\nfrom IPython.display import *\nclear_output()\n{F}", G),
    "raises": work("1 / 0", f"raise SystemExit\n{F}", G),
    "lacks_a_package": work("import not_here\nONE = int('1')", "def f():\n    return ONE", G),
    "asks": work(f"name = input()\nTWO = 2\n{F}", "def g():\n    return TWO"),
    "loops": work(F, "while True:\n    pass", G),
    "awaits": work("import asyncio\nONE = await asyncio.sleep(0, 1)", "f = lambda: ONE", G),
    "writes_a_helper": work(f"%%writefile helper.py\n{F}", "from helper import f", G),
    "named_otherwise": {"Copy of Untitled3.ipynb": notebook(F, G)},
    "checkpoint": work(F, G) | {".ipynb_checkpoints/work-checkpoint.ipynb": notebook("")},
    "copies": {f"{n}/work.ipynb": notebook(F, G, outputs=[printed(n)]) for n in "ab"},
    "renamed_to_py": {"work.py": notebook(F, G)},
    "old_export": work(F, G, Markdown("Beside a script")) | {"work.py": F},
    "exported": f"# In[1]:\nget_ipython().system('ls')\n1/0\n# In[2]:\n{F}\n{G}\ndisplay(f())\n",
    "large": {"all.zip": zipped(work(F, G, outputs=[printed("x" * 3_000_000)]))},
}
WRONG = {
    "in_outputs": work(F, "def g():\n    return 3", outputs=[printed("2")]),
    "crashes": work(Markdown("<b>Mine</b>"), F, "%%time\ndef g():\n    return 1 / 0"),
    "syntax": work(F, "x = 1\ndef g()\n    return 2"),
    "unlisted": work("import not_here as np", F, "def g():\n    return np.two"),
    "set_below": work(F, "1 / 0\nTWO = len('ab')", "def g():\n    return TWO"),
    "in_a_shell": work(F, f"%%bash\n{G}"),
    "export_crashes": f"# In[1]:\nget_ipython().run_cell_magic('time', '', {F!r})\ng = lambda: 1/0",
}
NOTHING = {
    "forbidden": work(F, G, "%time eval('1')"),
    "all_broken": work(Markdown("Title"), "def f(:"),
    "cut_short": {"work.ipynb": notebook(F, G)[:-30]},
    "absent": {"notes.txt": "none"},
    "never_a_notebook": f"{F}\n{G}\ndisplay(f())\n",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return grade(tmp_path_factory.mktemp("class"), SUITE, RIGHT | WRONG | NOTHING, toml=TOML)


def test_scores(graded):
    expected = dict.fromkeys(RIGHT, 10) | dict.fromkeys(WRONG, 5) | dict.fromkeys(NOTHING, 0)
    assert graded.scores == expected


@pytest.mark.parametrize(
    ("student", "place", "words"),
    [
        ("crashes", ("work.ipynb, cell 3", 3), "ZeroDivisionError"),
        ("syntax", ("work.ipynb, cell 2", 2), "The cell that defines g failed"),
        ("unlisted", ("work.ipynb, cell 1", 1), "The cell that defines np failed"),
        ("forbidden", ("work.ipynb, cell 3", 1), "not allowed: work.ipynb, cell 3, line 1."),
        ("all_broken", ("work.ipynb, cell 2", 1), "cannot read line 1 of work.ipynb, cell 2"),
        ("export_crashes", ("work.py", 3), "ZeroDivisionError"),
    ],
)
def test_a_problem_points_at_what_the_student_wrote(graded, student, place, words):
    problem = graded.problems(student)[0]
    assert (problem["frames"][-1]["file"], problem["frames"][-1]["line"]) == place
    assert words in f"{problem['message']} {problem.get('hint')}"
    assert "{}, line {}".format(*place) in graded.page(student)


def test_a_package_that_colab_may_have_is_pointed_out_to_staff(graded):
    assert "imports not_here" in str(graded["unlisted"]["attention"])


def test_a_value_that_was_never_set_is_pointed_out_to_staff(graded):
    told = [name for name in graded.scores if "further down" in str(graded[name]["attention"])]
    assert told == ["set_below"]


def test_messages_name_the_notebook(graded):
    assert graded.problems("absent")[0]["message"] == "work.ipynb is missing."
    assert "damaged or cut short" in graded.problems("cut_short")[0]["message"]
    assert graded["loops"]["notes"][0].startswith("work.ipynb, cell 2, line ")
    assert graded["magics"]["notes"] == graded["colab"]["notes"] == []
    for student in ("crashes", "syntax", "forbidden", "all_broken", "absent", "asks"):
        assert "work.py" not in graded.page(student)


def test_the_marker_reads_markdown_as_text(graded):
    staff = graded.output / "staff"
    assert "cell 1:\n&lt;b&gt;Mine&lt;/b&gt;" in (staff / "crashes.html").read_text("utf-8")
    assert "Beside a script" in (staff / "old_export.html").read_text("utf-8")


def test_a_comment_can_name_a_cell(graded):
    header = "id,action,points,reason,file,line\n"
    sheet = graded.output / "review.csv"
    sheet.write_text(f"{header}magics,comment,,Neat,work.ipynb,2\n")
    assert "needs the cell of that line" in run("report", graded.output).stderr
    sheet.write_text(f"{header}magics,comment,,Neat,work.ipynb cell 3,2\n")
    assert run("report", graded.output).returncode == 0
    assert "work.ipynb, cell 3, line 2" in graded.page("magics")


def test_a_script_that_is_asked_for_wins_unless_it_is_the_starter(tmp_path):
    students = {
        "script": work("") | {"work.py": f"{F}\n{G}\n"},
        "starter": work(F, G) | {"work.py": "# Begin here\r\n"},
    }
    graded = grade(tmp_path, SUITE, students, extra={"starter/work.py": "# Begin here\n"})
    assert graded.scores == {"script": 10, "starter": 10}
    assert "work.py was graded, not the code in work.ipynb." in graded["script"]["notes"]


def test_a_lone_notebook_is_matched_to_people_without_its_ending():
    assert (id_key("Ann7.ipynb"), squashed("Ann Lee.ipynb")) == ("ann7", "annlee")


def test_a_notebook_is_run_as_a_program_and_its_answers_are_read(tmp_path):
    suite = """
        from grader.testing import run_script
        def test_doubles():
            assert run_script("work.py", [21]).output == "42\\n"
    """
    answers = '[[criteria]]\nid = "why"\nkind = "answers"\nfile = "work.ipynb"\npoints = 1\n'
    toml = settings(criterion=f"{answers}questions = 1", files=["work.ipynb"])
    question = Markdown("## Question 1\nWhy is it so?")
    reading = f"{COLAB}\nimport asyncio\nn = await asyncio.sleep(0, int(input()))"
    students = {
        "right": work(reading, "display(n)\nprint(2 * n)", question, Markdown("It doubles.")),
        "crashes": work(reading, "print(2 * n)\n1 / 0", question),
    }
    extra = {"starter/work.ipynb": notebook(question)}
    assignment, source, output = build(tmp_path, suite, students, toml, extra)
    (source / "alone.ipynb").write_bytes(students["right"]["work.ipynb"])
    graded = grade_folder(assignment, source, output)
    assert graded.scores == {"right": 11, "alone.ipynb": 11, "crashes": 0}
    places = [problem["frames"][-1] for problem in graded.problems("crashes")]
    assert {(at["file"], at["line"]) for at in places} == {
        ("work.ipynb, cell 2", 2),
        ("work.ipynb, cell 3", 1),
    }


TIDY = [
    "%matplotlib inline\nimport asyncio",
    'def one():\n    """One."""\n    return 1\n\n',
    "#@title Try it\nSIZE = 3 #@param\none()",
    "\n\n\nimport math\n%timeit math.sqrt(2)",
    "from IPython.display import HTML\n\ndisplay(HTML('é'), get_ipython());",
    "%%time\nfor name in 'ab':\n    !echo {name}   ",
    "await asyncio.sleep(0)\none() == 1",
]
TIDY_EXPORT = (
    "#!/usr/bin/env python\n# coding: utf-8\n\n# ## Title \n# " + "word " * 500 + "\n\n"
    "# In[1]:\n\n\nget_ipython().run_line_magic('config', '" + "x" * 80 + "')\n\n\n"
    "# In[2]:\n\n\nimport math\n\ndisplay(math.pi)\n\n\n# In[ ]:\n\n\n\n\n"
)


@pytest.mark.parametrize(
    ("tool", "select", "code"),
    [
        ("pycodestyle", [], "E711"),
        pytest.param("flake8", [], "E711", marks=pytest.mark.slowest),
        pytest.param("ruff", ["E", "W", "F", "B", "I"], "E711", marks=pytest.mark.slowest),
        pytest.param("pylint", [], "C0121", marks=pytest.mark.slowest),
    ],
)
def test_style_is_of_the_cells_and_not_of_their_joining(tmp_path, tool, select, code):
    pytest.importorskip(tool)
    toml = (
        'title = "Style"\nfiles = ["work.py"]\n[[criteria]]\nid = "style"\nkind = "style"\n'
        f'points = 1\ntool = "{tool}"\nselect = {select}\n'
    )
    untidy = work(*TIDY, "# Mine\nprint(one() == None)")
    graded = grade(
        tmp_path, "", {"tidy": work(*TIDY), "export": TIDY_EXPORT, "untidy": untidy}, toml=toml
    )
    found = {
        student: [
            (one["file"], one["line"], one["code"])
            for one in graded[student]["criteria"][0].get("findings", [])
        ]
        for student in graded.scores
    }
    assert found == {"tidy": [], "export": [], "untidy": [("work.ipynb, cell 8", 2, code)]}
    assert graded.scores == {"tidy": 1, "export": 1, "untidy": 0}


def test_the_untouched_starter_is_passed_over_for_the_work_beside_it(tmp_path):
    blank = ("def f():\n    pass", "def g():\n    pass")
    opened = work(*blank, Markdown("My name"), outputs=[printed("run once")])
    names = ("work (1).ipynb", "Copy of work.ipynb", "Copy_of_work.ipynb", "mine.ipynb")
    students = {f"s{n}": opened | {name: notebook(F, G)} for n, name in enumerate(names)}
    students["script"] = opened | {"work.py": f"{F}\n{G}\n"}
    begun = {"begun": work(F, blank[1]) | {"work (1).ipynb": notebook(F, G)}, "nothing": opened}
    extra = {"starter/work.ipynb": notebook(*blank)}
    graded = grade(tmp_path, SUITE, students | begun, toml=TOML, extra=extra)
    assert graded.scores == dict.fromkeys(students, 10) | {"begun": 5, "nothing": 0}
    assert all("work.ipynb was passed over" in graded.page(name) for name in students)
