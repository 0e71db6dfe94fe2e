"""What any text goes through, whatever its format: decoding, repair, and the removal of secrets."""
