"""Where the text is in the requests and responses of OpenAI and Anthropic, and who wrote it."""
