"""Files of readings, as loggers, agencies and spreadsheets save them."""
