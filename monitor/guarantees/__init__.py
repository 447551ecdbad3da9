"""Pure rules: the ledger of a guarantee, and what it refuses."""
