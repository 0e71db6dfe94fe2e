"""Objects that are embedded in documents."""
