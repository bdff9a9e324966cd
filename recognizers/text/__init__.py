"""Text as such: cleaning it, spellings of words, and quick ways to search it."""
