"""Making, restoring and finding backups."""
