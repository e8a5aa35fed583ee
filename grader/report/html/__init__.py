"""The pages: one for the class, and one for each student."""
