"""How much is read, and for how long."""

MAX_CHARACTERS = 100_000
MAX_PAGES = 200
MAX_SCANNED_PAGES = 60
MAX_PIXELS = 20_000_000
"""A larger page is shrunk to this. It is a plan sheet of 24 by 36 inches, at 150 dpi."""
LARGEST_PROGRAM_MB = 440
PDF_SECONDS = 20
PAGE_SECONDS = 120
TOO_LONG = f"has more text than the limit of {MAX_CHARACTERS:,} characters; give only the exhibit"
TOO_HEAVY = "has a page that takes too much memory to read; scan it at 300 dpi, or paste its text"
TOO_MANY_PAGES = f"has more pages than the limit of {MAX_PAGES}; give only the exhibit's pages"
