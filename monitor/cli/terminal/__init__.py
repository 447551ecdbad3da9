"""What only a terminal is shown."""
