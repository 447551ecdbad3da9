"""Visits, and the reports that count them."""
