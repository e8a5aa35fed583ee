"""A criterion of design rules: who may use whom, and what stays private."""

from grader.assignment.criteria import BaseCriterion, Positive


class StructureCriterion(BaseCriterion, kw_only=True, frozen=True, tag="structure"):
    chain: tuple[str, ...] = ()  # modules or classes, of which each must use the next
    forbidden: dict[str, tuple[str, ...]] = {}  # a module, and the modules it must leave alone
    private: tuple[str, ...] = ()  # classes whose data members must be private
    program: str = ""  # the student's file that is run to see who touches what
    inputs: tuple[tuple[str | int, ...], ...] = ((),)  # for each run, the lines typed
    all_or_nothing: bool = True
    timeout: Positive = 2  # processor seconds a run

    @property
    def names(self) -> list[str]:
        """Every module and class that a rule mentions."""
        banned = [name for names in self.forbidden.values() for name in names]
        return [*self.chain, *self.forbidden, *banned, *self.private]
