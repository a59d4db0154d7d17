"""From replicates to the tables of a study."""
