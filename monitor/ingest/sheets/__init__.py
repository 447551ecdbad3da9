"""A town's own spreadsheets and GIS layers, as rows of named fields."""
