"""`grader import`: make an assignment from one that was written for another runner.

A format (`formats/`) reads a `Source` and returns a `Draft`. `trial` grades the work that came with
it, and `writing` puts it on disk. Whatever is copied keeps its path and its bytes.
"""
