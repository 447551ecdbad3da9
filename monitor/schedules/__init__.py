"""Pure rules: facts and a time in, the obligations that should exist out."""
