"""`grader mark`: a local web app that edits the review sheet. And sharing it out in a team."""
