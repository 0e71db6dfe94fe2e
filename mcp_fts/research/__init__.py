"""What is built on search: profiles, similar documents, duplicates, comparisons and saved searches."""
