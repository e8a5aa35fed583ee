"""What an assignment's author uses: `grader new` and `grader verify`."""
