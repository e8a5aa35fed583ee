"""What runs beside student code to observe it. It imports the standard library only.

Student code can change all of it, so the judge checks whatever a probe reports.
"""
