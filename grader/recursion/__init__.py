"""Proof that a solution is recursive: trace its calls, judge the trace, check it on the source."""
