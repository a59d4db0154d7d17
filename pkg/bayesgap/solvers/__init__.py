"""Arrays in; weights and a certificate out. One method a module."""
