from grader.testing import run_script


def test_it():
    run_script("work.py", ["go"], arguments=["loop"])
