"""`find_lines`: every line that matches, where a search gives the best few passages."""
