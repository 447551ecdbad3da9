"""A full export, and loading one into an empty home. Each module writes and reads one part of it."""
