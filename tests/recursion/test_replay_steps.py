"""Shortening a replay loses neither its deciding step, nor any kept step's stack or shading."""

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.results import Step
from grader.testing.replay_steps import calls_under_way, shortened, with_deciding_step


def walk(moves):
    steps, depth = [], 0
    for number, move in enumerate(moves):
        if move == "return" and depth:
            depth -= 1
            steps.append(Step(str(number), depth, result="True"))
        elif move == "mark":
            steps.append(Step(str(number), depth, spot=(number % 9, 0, 1, 1), shades=True))
        else:
            depth += 1
            steps.append(Step(str(number), depth, call=f"f({number})"))
    return steps


def seen_at(steps, position):
    shaded = {step.spot for step in steps[: position + 1] if step.shades}
    return [steps[call].call for call in calls_under_way(steps, position)], shaded


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["call", "return", "mark"]), min_size=17, max_size=90), st.data())
def test_each_kept_step_looks_as_it_did(moves, data):
    steps = walk(moves)
    deciding = data.draw(st.integers(0, len(steps) - 1))
    steps[deciding] = steps[deciding].deciding("here")
    kept = shortened(steps, 16)
    shown = {int(step.words): position for position, step in enumerate(kept) if not step.silent}
    assert len(shown) <= 16 and {0, deciding, len(steps) - 1} <= shown.keys()
    assert sum(kept[position].skipped + 1 for position in shown.values()) == len(steps)
    for before, after in shown.items():
        assert seen_at(kept, after) == seen_at(steps, before)


def test_an_answer_is_followed_down_to_the_call_that_gave_it():
    steps = with_deciding_step(
        walk("call call return call call return return return".split()), cut_short=False
    )
    assert [step.words for step in steps if step.decides] == ["5"]
