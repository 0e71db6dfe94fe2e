"""Pure functions over text: the analyser that documents and queries share."""
