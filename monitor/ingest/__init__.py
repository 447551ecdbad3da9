"""Outside formats to model values."""
