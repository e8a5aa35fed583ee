"""A criterion that grades the student's own tests."""
