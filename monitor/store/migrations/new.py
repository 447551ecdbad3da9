"""Drafts the next migration from the tables: python -m monitor.store.migrations.new "What changes"."""

import sys

from alembic import command

from monitor.store import schema
from monitor.store.database import IN_MEMORY, Database

if __name__ == "__main__":
    with Database(IN_MEMORY).engine.connect() as db:
        config = schema.alembic_config(db)
        command.upgrade(config, "head")
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{len(schema.revisions()) + 1:04}")
