import os

# Options meant for this run must not reach the pytest runs that the tests start.
os.environ.pop("PYTEST_ADDOPTS", None)
# The tests start hundreds of interpreters, which would each compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    """Slow files go first, so that the test processes end together on short ones."""
    slow = {item.path for item in items if any(map(item.get_closest_marker, ("slow", "slowest")))}
    items.sort(key=lambda item: item.path not in slow)
