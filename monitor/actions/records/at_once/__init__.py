"""Changes of any size that users see whole or not at all, and that hold up no other writer for long."""
