"""Schedule submissions over worker processes, and kill whatever overruns."""
