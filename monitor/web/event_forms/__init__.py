"""What the form for each type of event asks."""
