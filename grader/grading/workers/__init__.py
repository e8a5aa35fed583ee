"""Have submissions judged by worker processes, here or on a cluster, and kill what overruns."""
