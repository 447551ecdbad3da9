"""Backing up a home, and bringing it back."""
