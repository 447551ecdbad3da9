"""Running and keeping a home."""
