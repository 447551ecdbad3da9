"""Who is told what and when, the mail's wording, and its transport."""
