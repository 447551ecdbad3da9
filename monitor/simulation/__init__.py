"""Scenarios on a virtual clock, and the example town."""
