"""The settings of each kind of criterion. `grader.checks` decides them."""
