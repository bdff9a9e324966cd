"""The mapping from tokens to values, and how it travels with the caller."""
