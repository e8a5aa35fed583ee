import os

# Options meant for this run must not reach the pytest runs that the tests start.
os.environ.pop("PYTEST_ADDOPTS", None)
