"""Undoes a whole import."""
