"""Model-written files in each LMS's format. Every name and number is invented."""

MARA, BEN, OLD = b"WHO = 'mara'\n", b"WHO = 'ben'\n", b"WHO = 'an earlier attempt'\n"


def receipt(name, login, files, title="Lab_2", comment="There are no student comments."):
    listing = "".join(f"\tOriginal filename: {own}\n\tFilename: {kept}\n\n" for own, kept in files)
    return (
        f"Name: {name} ({login})\nAssignment: {title}\n"
        "Date Submitted: Tuesday, March 4, 2031 9:07:55 PM EST\nCurrent Grade: Needs Grading\n\n"
        f"Submission Field:\nThere is no text.\n\nComments:\n{comment}\n\nFiles:\n{listing}"
    ).encode()


def moodle(between):
    return {
        f"Mara Quill_5501_assignsubmission_file{between}hw.py": MARA,
        f"Mara Quill_5501_assignsubmission_onlinetext{between}onlinetext.html": b"<p>Hi</p>",
        f"Ben Okafor_5502_assignsubmission_file{between}hw.py": BEN,
    }


def brightspace(between):
    return {
        f"61007-90412 - Mara Quill - Mar 4, 2031 1105 AM{between}hw.py": OLD,
        f"61007-90412 - Mara Quill - Mar 4, 2031 110 PM{between}hw.py": MARA,
        f"61008-90412 - Ben Okafor - 04 March 2031 907 PM{between}hw.py": BEN,
        "index.html": b"<html></html>",
    }


CANVAS = {
    "quillmara_4101_880012_hw.py": MARA,
    "quillmara_4101_text.html": b"<p>Hi</p>",
    "okaforben_LATE_4102_880047_hw-2.py": BEN,
    "okaforben_LATE_4102_880048_notes.txt": b"Sorry",
}
FIRST = "Lab_2_m_quill_attempt_2031-03-03-10-00-00"
SECOND = "Lab_2_m_quill_attempt_2031-03-04-21-07-55"
BENS = "Lab_2_bokafor_attempt_2031-03-04-09-00-00"
BLACKBOARD = {
    f"{FIRST}.txt": receipt("Mara Quill", "m_quill", [("hw.py", f"{FIRST}_hw.py")]),
    f"{FIRST}_hw.py": OLD,
    f"{SECOND}.txt": receipt("Mara Quill", "m_quill", [("hw.py", f"{SECOND}_a81f.dat")]),
    f"{SECOND}_a81f.dat": MARA,
    f"{BENS}.txt": receipt("Ben Okafor", "bokafor", [("hw.py", f"{BENS}_hw.py")]),
    f"{BENS}_hw.py": BEN,
}
METADATA = b"""---
submission_7001:
  :submitters:
  - :name: Mara Quill
    :sid: 00123
    :email: MQuill@example.edu
  :created_at: &1 2031-03-04 21:07:55.120000000 Z
  :results: {tests: []}
  :history:
  - :created_at: 2031-03-01 10:00:00.000000000 Z
...
submission_7002:
  :submitters:
  - :name: !binary |-
      QmVuIE9rYWZvcg==
    :sid:
    :email: bokafor@example.edu
  :created_at: *1
"""
GRADESCOPE = {
    "submission_metadata.yml": METADATA,
    "submission_7001/hw.py": MARA,
    "submission_7002/hw.py": BEN,
}
CLONES = {
    "lab-2-mquill/.git/HEAD": b"ref: refs/heads/main\n",
    "lab-2-mquill/hw.py": MARA,
    "lab-2-bokafor/.git/HEAD": b"ref: refs/heads/main\n",
    "lab-2-bokafor/hw.py": BEN,
}
# Each with its kind, and the ids of Mara and Ben.
DOWNLOADS = {
    "canvas": (CANVAS, "Canvas", "4101", "4102"),
    "moodle 4.1": (moodle("/"), "Moodle", "5501", "5502"),
    "moodle 3.1": (moodle("_/"), "Moodle", "5501", "5502"),
    "moodle flat": (moodle("_"), "Moodle", "5501", "5502"),
    "blackboard": (BLACKBOARD, "Blackboard", "m_quill", "bokafor"),
    "brightspace": (brightspace("/"), "Brightspace", "61007", "61008"),
    "brightspace flat": (brightspace(" - "), "Brightspace", "61007", "61008"),
    "gradescope": (GRADESCOPE, "Gradescope", "mquill@example.edu", "bokafor@example.edu"),
    "clones": (CLONES, "git clones", "lab-2-mquill", "lab-2-bokafor"),
}
