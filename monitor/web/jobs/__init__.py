"""Long work on a page, which goes on in the background."""
