"""The HTTP API and the overview page."""
