import os

# Options meant for this run must not reach the pytest runs that the tests start.
os.environ.pop("PYTEST_ADDOPTS", None)
# The tests start hundreds of interpreters, which would each compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
