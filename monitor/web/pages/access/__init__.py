"""Users, secrets and the audit trail."""
