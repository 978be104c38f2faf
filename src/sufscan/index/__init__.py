"""Word counts and matches."""
