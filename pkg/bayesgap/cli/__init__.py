"""The `bayesgap` command, and what the workflow's rules call."""
