"""Being here puts this folder on `sys.path`, for the hidden suites."""
