"""Tables and queries. Only upgrades and whole copies commit here."""
