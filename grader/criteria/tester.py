"""A criterion that grades the student's own tests."""

from grader.assignment.criteria import BaseCriterion, NotNegative, Positive, Table


class TesterCriterion(BaseCriterion, kw_only=True, frozen=True, tag="tester"):
    __test__ = False

    tester: str  # the student's file, which is run as a program
    subject: str  # the class that it tests, such as "stack.Stack"
    methods: tuple[str, ...] = ()  # those it must call; "__init__" is the constructor
    bugs: str = ""  # the file of planted bugs
    all_or_nothing: bool = True
    coverage_weight: NotNegative = 1  # of calling every method, where a kind of bug weighs 1
    timeout: Positive = 5  # processor seconds a run


class Bug(Table, kw_only=True, frozen=True):
    """One entry of the file of planted bugs: `old` and `new`, or else `file`."""

    name: str  # for staff
    kind: str  # for students, in words
    old: str = ""
    new: str = ""
    file: str = ""  # a whole module, by its path from the file of bugs


class PlantedBugs(Table, kw_only=True, frozen=True):
    bugs: tuple[Bug, ...]
