"""A study: its config, its seeds, the stages that compute it, and its tables and verdicts."""
