"""What docs/reference/bundled-assignments.md claims of the corpus."""

import hashlib
import re
from itertools import combinations_with_replacement, pairwise, permutations, product

import pytest
from littlejohns.assignment_code import HIDDEN, game, layouts, module, oracle, public

around, edge = layouts.around, layouts.edge
Shape = module("board_shapes").Shape
EACH = pytest.mark.parametrize("criterion", HIDDEN)


def lone_faults(criterion):
    return [(case, case.faults[0]) for case in HIDDEN[criterion] if len(case.faults) == 1]


def neighbours(layout, place):
    return [near for near in around(place) if near in layout.numbers]


def steps_to_fault(case):
    steps = Shape(sorted(case.layout.pairs)).distances(case.start)
    return min(steps[place] for fault in case.faults for place in fault)


def test_the_corpus_is_the_same_on_every_python():
    """A change here changes what students are graded on, so it has to be deliberate."""
    cases = [(case.layout.text, case.start) for cases in HIDDEN.values() for case in cases]
    assert hashlib.sha256(repr(cases).encode()).hexdigest()[:16] == "e1a059cbdc8617df"


@EACH
def test_boards_are_bare_well_formed_and_smallest_first(criterion):
    for case in HIDDEN[criterion]:
        assert re.fullmatch(r"[1-6.|*\n -]+", case.layout.text)
        assert game.Board.from_text(case.layout.text).get_tile(*case.start)  # so it is connected
    sizes = [len(case.layout) for case in HIDDEN[criterion]]
    assert sizes == sorted(sizes)
    assert (sizes[0], sizes[-1]) == (2, 200)


@EACH
def test_neither_order_nor_the_last_tile_gives_the_answer_away(criterion):
    cases = HIDDEN[criterion]
    for answer in True, False:
        following = [b.expected for a, b in pairwise(cases) if a.expected is answer]
        assert 0.25 < sum(following) / len(following) < 0.75
        at_last = [case.start == case.layout.last for case in cases if case.expected is answer]
        assert 0 < sum(at_last) / len(at_last) < 0.35


@EACH
def test_each_pair_of_numbers_is_a_lone_clash_and_a_legal_play(criterion):
    clashing = {
        tuple(map(case.layout.numbers.get, fault)) for case, fault in lone_faults(criterion)
    }
    assert clashing == set(permutations(range(1, 7), 2))
    attached = {
        tuple(sorted(map(case.layout.numbers.get, pair)))
        for case in HIDDEN[criterion]
        if case.expected
        for pair in (
            case.layout.pairs if criterion == "reverse" else [case.layout.play_of(case.start)]
        )
    }
    assert attached == set(combinations_with_replacement(range(1, 7), 2))


def test_forward_has_a_lone_clash_at_each_open_edge_both_bare_and_surrounded():
    found = set()
    for case, fault in lone_faults("forward"):
        play = case.layout.play_of(case.start)
        partner = play[play[0] == case.start]
        inner, outer = fault if fault[0] in play else fault[::-1]
        company = sum(len(neighbours(case.layout, place)) - 1 for place in play)
        side = around(inner).index(outer)
        found.add((around(case.start).index(partner), inner == case.start, side, company))
    for company in 1, 6:
        assert len([key for key in found if key[3] == company]) == 4 * 2 * 3


def test_forward_has_legal_plays_on_faulty_boards():
    assert (
        sum(bool(case.expected and oracle.clashes(case.layout)) for case in HIDDEN["forward"]) > 9
    )


def test_reverse_has_faults_near_far_enclosed_and_several():
    lone = lone_faults("reverse")
    steps = {steps_to_fault(case) for case, _ in lone}
    assert steps >= set(range(7))
    assert max(steps) > 190
    enclosed = [f for case, f in lone if all(len(neighbours(case.layout, p)) == 4 for p in f)]
    assert {one[0] == other[0] for one, other in enclosed} == {True, False}
    assert {len(case.faults) for case in HIDDEN["reverse"]} >= {0, 1, 2, 3}


SLIPS = [
    "compares_only_its_steps",
    "first_branch_only",
    "last_branch_wins",
    "stops_at_a_gap",
    "stops_at_a_checked_tile",
    "walks_three_ways",
]


def slipping_walk(case, order, slip):
    """A depth-first check that takes the sides in `order` and has one mistake."""
    checked = set()

    def visit(place):
        checked.add(place)
        near = [around(place)[side] for side in order]
        compared = [] if slip == "compares_only_its_steps" else near
        good = not any(edge(place, other) in case.faults for other in compared)
        answers = []
        for other in near[:3] if slip == "walks_three_ways" else near:
            if other not in case.layout.numbers:
                if slip == "stops_at_a_gap":
                    break
            elif other not in checked:
                answers.append(visit(other) and edge(place, other) not in case.faults)
                if slip == "first_branch_only":
                    break
            elif slip == "stops_at_a_checked_tile":
                break
        return good and all(answers[-1:] if slip == "last_branch_wins" else answers)

    return visit(case.start)


@pytest.mark.parametrize("cases", [public.REVERSE, HIDDEN["reverse"]], ids=["public", "hidden"])
def test_a_slip_in_the_walk_is_caught_whatever_the_order_of_directions(cases):
    assert all(slipping_walk(case, range(4), None) == case.expected for case in cases)
    for order, slip in product(permutations(range(4)), SLIPS):
        assert any(slipping_walk(case, order, slip) != case.expected for case in cases), (
            order,
            slip,
        )


@pytest.mark.parametrize("cases", [public.FORWARD, HIDDEN["forward"]], ids=["public", "hidden"])
def test_trusting_one_side_of_a_tile_is_caught_whatever_the_order_of_directions(cases):
    def first_side_only(case, order):
        play = case.layout.play_of(case.start)
        for place in play:
            near = [around(place)[side] for side in order]
            met = [other for other in near if other in case.layout.numbers and other not in play]
            if met and edge(place, met[0]) in case.faults:
                return False
        return True

    for order in permutations(range(4)):
        assert any(first_side_only(case, order) != case.expected for case in cases), order


def test_no_size_class_is_too_heavy_for_a_quadratic_solution():
    for cases in module("reverse_corpus").SIZE_CLASSES.values():
        assert 0 < sum(len(case.layout) ** 2 for case in cases) < 160_000


def test_the_boards_of_the_recursion_test():
    small, large, contrast = public.SMALL, public.LARGE, public.CONTRAST
    assert [case.expected for case in (small, large, contrast)] == [True, True, False]
    assert any(len(neighbours(small.layout, place)) == 4 for place in small.layout.numbers)
    assert (contrast.layout.pairs, contrast.start) == (large.layout.pairs, large.start)
    assert len(large.layout.numbers.items() - contrast.layout.numbers.items()) == 1
    assert steps_to_fault(contrast) > 100
