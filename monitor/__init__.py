"""Stormwater agreements, permits and rain in; obligations, alerts and releasable money out."""
