"""Requests that have to wait for their turn to write, or that get none."""
