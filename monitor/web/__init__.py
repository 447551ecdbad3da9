"""The HTTP API and the web application."""
