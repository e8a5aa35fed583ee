"""Text and files as people write them: wording, encodings, tables, numbers and dates."""
