"""Analysis of Python source, the student's and the instructor's. None of it is run here."""
