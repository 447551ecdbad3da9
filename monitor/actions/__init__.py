"""Use cases. Each is one or more whole transactions."""
