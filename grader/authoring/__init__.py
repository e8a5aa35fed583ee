"""What an assignment's author uses: `grader new`, `import`, `record` and `verify`."""
