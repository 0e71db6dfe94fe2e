"""What is on disk: listing and watching folders, and the rules that skip paths."""
