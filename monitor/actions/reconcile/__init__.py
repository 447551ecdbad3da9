"""Brings what has been issued into line with the facts, and queues the notices that this calls for."""
