"""A criterion of headers, docstrings, named constants and documentation pages."""
