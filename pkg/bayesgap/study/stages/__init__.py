"""The stages. Each computes the working files that are missing, and reuses the rest."""
