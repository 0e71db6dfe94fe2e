"""The index file: connections, migrations, writes, backups and SQL functions."""
