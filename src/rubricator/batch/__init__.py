"""Converting many files, on this machine or a cluster: the plan, the outputs and their records."""
