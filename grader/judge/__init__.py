"""Judge one submission. `rubric` has the flow: the gates, then each criterion."""
