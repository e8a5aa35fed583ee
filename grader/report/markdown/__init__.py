"""A student's report as Markdown, for their repository."""
