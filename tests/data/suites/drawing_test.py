"""Model-written tests of a turtle program."""

import subprocess
import sys
import turtle
from unittest import mock

import pytest

import hw


def test_where_the_turtle_ends():
    turtle.reset()
    hw.corner(turtle, 30)
    assert turtle.position() == pytest.approx((30, 30))
    assert (turtle.heading(), turtle.pencolor(), turtle.isdown()) == (90, "dark red", True)


def test_a_turtle_of_the_suites():
    pen = turtle.Turtle()
    hw.corner(pen, 5)
    assert round(pen.distance(5, 5), 6) == 0
    with pytest.raises(turtle.TurtleGraphicsError):
        pen.color("#12")


def test_a_patched_turtle():
    with mock.patch("turtle.forward") as forward:
        hw.corner(turtle, 7)
    assert forward.call_args_list == [mock.call(7)] * 2


def test_the_program_ends():
    done = subprocess.run([sys.executable, "hw.py"], input="4\n", capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Side? (4.00,4.00) 400 False\n", "")
