"""Files inside files: the members of archives, and attachments."""
