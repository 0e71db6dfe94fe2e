"""The index as a file: connections, locks, its format and upgrades, and copies of it."""
