"""Parties, sites, facilities and agreements, and the log of events."""
