"""What leaves for students: the kit with its self-test, and the autograder for Gradescope."""
