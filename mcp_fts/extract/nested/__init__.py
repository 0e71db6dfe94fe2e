"""Files inside files: the members of archives and mailboxes, and attachments."""
