"""What a PDF's pages say of its parts: its title, headings and running heads."""
