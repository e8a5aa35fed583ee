"""Starting, confining, measuring and ending the processes that run student code."""
