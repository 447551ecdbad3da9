"""Guarantees, costs and the tax roll."""
