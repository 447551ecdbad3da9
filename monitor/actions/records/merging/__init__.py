"""Makes one record of two that are the same thing, and parts them again."""
