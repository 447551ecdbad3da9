"""What owners see and send."""
