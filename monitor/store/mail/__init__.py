"""Notices by email, and letters for the post."""
