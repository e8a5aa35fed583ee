"""Find what may be a beginner's mistake in the source, and the change that would mend it.

These are suspects. Only a run of the mended code shows that one of them explains a failure.
"""

from collections.abc import Iterable, Mapping

from grader.source.mistakes import calls, classes, expressions, loops, order, state
from grader.source.mistakes.code import Code
from grader.source.mistakes.mending import Suspect
from grader.source.student_code import Sources

# The more particular come first, since two may mend the same failure.
FINDERS = (
    classes.misspelt_special_method,
    classes.missing_self_parameter,
    classes.attribute_hides_method,
    classes.assignment_backwards,
    classes.missing_self_before_name,
    calls.not_called,
    calls.hidden_built_in,
    calls.error_not_raised,
    calls.method_result_misused,
    expressions.input_as_number,
    expressions.comparison_for_assignment,
    expressions.or_with_a_constant,
    expressions.wrong_operator,
    expressions.truth_in_quotes,
    expressions.no_f_before_quotes,
    expressions.input_dropped,
    order.marked_too_late,
    order.tested_too_late,
    order.wider_test_first,
    order.swapped_arguments,
    calls.recursion_stands_still,
    loops.never_asks_again,
    calls.result_dropped,
    calls.print_for_return,
    state.mutable_default,
    state.kept_on_the_class,
    state.kept_in_a_global,
    state.missing_global,
    state.rows_are_one_list,
    state.alias_for_copy,
    loops.returns_in_first_turn,
    loops.starts_again_each_turn,
    loops.last_turn_wins,
    loops.changes_what_it_loops_over,
    loops.best_starts_at_zero,
    calls.no_return,
    loops.break_for_continue,
    loops.range_one_short,
    expressions.boundary,
)


def find_suspects(sources: Sources, provided: Mapping[str, bytes]) -> list[Suspect]:
    """Those that are never right come first."""
    code = Code(sources, provided)
    found: Iterable[Suspect] = (suspect for finder in FINDERS for suspect in finder(code))
    return sorted(found, key=lambda suspect: not suspect.is_never_right)
