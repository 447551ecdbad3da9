"""Which permits and standards apply to a site, and whether an engineer's figures meet them. Nothing is modelled."""
