"""The gates and the kinds of criterion, a file or a folder to each."""
