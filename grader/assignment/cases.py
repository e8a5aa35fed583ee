"""The settings that criteria have in common whose tests are data: cases, or examples."""

from msgspec.structs import asdict

from grader.assignment.criteria import PartsCriterion, Positive, SuiteCriterion, TestSettings


class CasesCriterion(PartsCriterion, kw_only=True, frozen=True):
    hidden: bool = False
    timeout: Positive = 5
    tests: dict[str, TestSettings] = {}

    @property
    def places(self) -> tuple[str, str]:
        """The file or folder that holds its tests, and the one for the hidden ones, if any."""
        raise NotImplementedError

    @property
    def has_hidden_tests(self) -> bool:
        return self.hidden or bool(self.places[1])

    @property
    def has_extra_tests(self) -> bool:
        return self.as_suite().has_extra_tests

    @property
    def hidden_places(self) -> list[str]:
        return [place for place, hidden in self.as_suite().suites.items() if hidden]

    def as_suite(self) -> SuiteCriterion:
        """Its tests are run and marked as those of a suite are."""
        common = {k: v for k, v in asdict(self).items() if k in CasesCriterion.__struct_fields__}
        suite, hidden_suite = self.places
        return SuiteCriterion(suite=suite, hidden_suite=hidden_suite, isolation="split", **common)
