"""Enforcement cases and the steps proposed for them, as pure rules. A person approves every step."""
