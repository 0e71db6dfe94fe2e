"""Files that hold other files, as far as the choice of a reader has to look into them."""
