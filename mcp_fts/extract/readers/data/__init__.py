"""JSON and XML as they are written, with their records kept apart."""
