"""Make one Python file of a notebook, or of a script that was exported from one."""
