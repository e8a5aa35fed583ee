"""A criterion of design rules."""
