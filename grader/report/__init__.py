"""Show results: as pages, in a terminal and as a table. Nothing here changes a score."""
