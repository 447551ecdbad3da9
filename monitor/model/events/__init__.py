"""Things that happened, in a file for each family."""
