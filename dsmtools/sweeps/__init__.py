"""Models x sizes x corpora, as one tidy table."""
