"""Permits and their applications."""
