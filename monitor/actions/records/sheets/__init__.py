"""Brings a town's own files in: each row adds a record, or updates the one that it names."""
