"""The review sheet: what the instructor decides after the automatic run."""
