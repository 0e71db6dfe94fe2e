"""Create an index file, or bring it to the current format."""

from pathlib import Path

from mcp_fts.shipped import SHIPPED


def migrate(path: Path) -> None:
    import sqlite_utils

    path.parent.mkdir(parents=True, exist_ok=True)
    migrations = sqlite_utils.Migrations("mcp-fts")
    for script in sorted((SHIPPED / "migrations").glob("*.sql")):
        migrations(name=script.stem)(lambda db, sql=script.read_text("utf-8"): db.executescript(sql))
    database = sqlite_utils.Database(path)
    database.enable_wal()
    migrations.apply(database)
    database.close()
