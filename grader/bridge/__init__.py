"""The bridge that lets a suite in the judge call student code in a sandbox.

The two sides take turns. Plain data crosses by value, mutable containers are kept alike on
both sides, and any other object stays where it is and crosses as a numbered handle. The
modules here and in `sandboxed` import the standard library only.
"""
