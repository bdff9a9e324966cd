"""Where the text is in a provider's requests and responses, and who wrote it."""
