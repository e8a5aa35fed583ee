"""What leaves the grader: a filled gradebook, feedback to upload, and sources to compare."""
