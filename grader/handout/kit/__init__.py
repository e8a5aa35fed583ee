"""What students are given, and what they do with it: check their work, and pack it."""
