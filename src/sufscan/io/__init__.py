"""File formats, and writing safely."""
