"""The gates and the kinds of criterion, a file to each."""
