"""pycodestyle's codes, explained for someone in their first year."""

_ADVICE = {
    "E101 W191": "Indent with spaces, never tabs. Your editor can convert them for you.",
    "E111 E114 E117": "Indent each level by exactly four spaces.",
    "E112 E113 E115 E116": "Line this up with the code that it belongs to.",
    "E121 E122 E126 E127 E128 E131": (
        "This line continues the one above. Line it up just inside the opening bracket, or "
        "start a new line after that bracket and indent by four spaces."
    ),
    "E123 E124 E133": "Line the closing bracket up with the lines that it closes.",
    "E125 E129": "Indent this line further, so that it stands apart from the block below it.",
    "E201": "Remove the space after the opening bracket: f(x), not f( x).",
    "E202": "Remove the space before the closing bracket: f(x), not f(x ).",
    "E203": "Remove the space before the comma, semicolon or colon.",
    "E211": "Remove the space before the bracket: f(x), not f (x).",
    "E221 E222 E223 E224": "Use just one space on each side of an operator.",
    "E225 E226 E227 E228": "Put a space on each side of the operator: x = 1, not x=1.",
    "E231": "Put a space after each comma or colon: f(a, b), not f(a,b).",
    "E241 E242": "Use just one space after a comma.",
    "E251": "Use no spaces around = in an argument or default value: f(size=3).",
    "E252": "When a parameter has a type, put spaces around its =, as in size: int = 3.",
    "E261": "Leave two spaces between the code and the # of its comment.",
    "E262 E265 E266": "Start a comment with one # and one space: # like this.",
    "E271 E272 E273 E274 E275": "Use exactly one space beside a keyword such as if, not or return.",
    "E301": "Leave one blank line between the methods of a class.",
    "E302": "Leave two blank lines before a function or class that is not inside another.",
    "E303": "Remove blank lines: keep one inside a function or class, two outside.",
    "E304": "Remove the blank line between the decorator and its function.",
    "E305": "Leave two blank lines after the end of a function or class.",
    "E306": "Leave one blank line before a function that is inside another.",
    "E401": "Give each import a line of its own.",
    "E402": "Move this import to the top of the file.",
    "E501 W505": "Split this line. Inside brackets, code can carry on to the next line.",
    "E502": "Remove the backslash: inside brackets, a line carries on without one.",
    "E701 E704": "Move what follows the colon to its own, indented line.",
    "E702": "Give each statement a line of its own, with no semicolon.",
    "E703": "Remove the semicolon: Python needs none.",
    "E711": "Write x is None or x is not None, in place of == or !=.",
    "E712": "Write if done: or if not done:, without comparing to True or False.",
    "E713": "Write x not in items, in place of not x in items.",
    "E714": "Write x is not y, in place of not x is y.",
    "E721": "Test a value's type with isinstance(x, int).",
    "E722": "Name the error that you expect, as in except ValueError:, or real bugs get hidden.",
    "E731": "Use def for a function that has a name.",
    "E741 E742 E743": "Choose another name: l, O and I are easily misread as 1 and 0.",
    "W291": "Delete the invisible spaces at the end of the line.",
    "W292": "Press Enter once at the end of the last line.",
    "W293": "This line looks empty but holds spaces. Delete them.",
    "W391": "Delete the blank lines at the end of the file.",
    "W503": "Put the operator at the end of the line above.",
    "W504": "Put the operator at the start of the next line.",
    "W605": "Double the backslash, or make this a raw string by putting r before the quote.",
}
_BY_CODE = {code: words for codes, words in _ADVICE.items() for code in codes.split()}


def advice(code: str) -> str:
    """How to fix a style fault, or "" where pycodestyle's own message must do."""
    return _BY_CODE.get(code, "")
