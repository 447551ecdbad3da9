"""The MS4 annual report."""
