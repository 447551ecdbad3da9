"""Frozen values and their validation."""
