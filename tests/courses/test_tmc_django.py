"""TMC exercises that run under Django. The project and its runner are model-written."""

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree

from grader.errors import InputError

SUITE = """
from django.test import TestCase
from src.shop.models import Item
from tmc import points

@points("1.1 1.2")
class Lists(TestCase):
    def test_item(self):
        Item.objects.create(name="tea")
        self.assertContains(self.client.get("/"), "[tea]")

    def test_none(self):
        self.assertNotContains(self.client.get("/"), "[")
"""
PAGE = "src/shop/templates/list.html"
PROJECT = {
    "src/config/settings.py": """
SECRET_KEY = "none"
INSTALLED_APPS = ["src.shop"]
ROOT_URLCONF = "src.shop.views"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.sqlite3"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
""",
    "src/shop/__init__.py": "",
    "src/shop/models.py": """
from django.db import models
class Item(models.Model):
    name = models.TextField()
""",
    "src/shop/views.py": """
from django.shortcuts import render
from django.urls import path
from .models import Item
urlpatterns = [path("", lambda asked: render(asked, "list.html", {"all": Item.objects.all()}))]
""",
    PAGE: "{% for one in all %}[{{ one.name }}]{% endfor %}",
}
SOURCE = PROJECT | {
    "test/__init__.py": "",
    "test/test_shop.py": SUITE,
    "tmc/__init__.py": "from .points import points",
    "tmc/__main__.py": "import os\nos.environ['DJANGO_SETTINGS_MODULE'] = 'src.config.settings'",
    "tmc/points.py": "def points(*points):\n    points[0].split()\n    return lambda test: test",
}


@pytest.mark.slowest
def test_the_whole_project_is_the_students(tmp_path):
    pytest.importorskip("django")
    made = run("import", write_tree(tmp_path / "source", SOURCE), "-o", tmp_path / "new")
    assert "gets 2 / 2" in made.stdout, made.stdout + made.stderr
    changes = {"right": {}, "page": {PAGE: "[tea]"}, "crash": {"src/shop/models.py": "1 / 0"}}
    for name, changed in changes.items():
        write_tree(tmp_path / "class" / name, PROJECT | changed)
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"right": 2, "page": 0, "crash": 0}


@pytest.mark.parametrize("runner", [{}, {"tmc/__main__.py": "", ".tmcproject.yml": "django: src"}])
def test_either_runner_names_the_settings(tmp_path, runner):
    draft = drafted(tmp_path, SOURCE | runner)
    assert draft.files == ["src/shop/views.py", "src/config/settings.py"]
    assert draft.work.keys() == PROJECT.keys()
    assert [(one["id"], one["points"], one["isolation"]) for one in draft.criteria] == [
        ("1.1", 2, "shared")
    ]


def test_a_name_is_split_only_if_the_runner_splits_it(tmp_path):
    draft = drafted(tmp_path, SOURCE | {"tmc/points.py": "def points(*points): ..."})
    assert [one["points"] for one in draft.criteria] == [1]


def test_tests_that_start_a_server_are_refused(tmp_path):
    suite = SUITE.replace("TestCase", "LiveServerTestCase")
    with pytest.raises(InputError, match="start a web server"):
        drafted(tmp_path, SOURCE | {"test/test_shop.py": suite})
