"""One module for each provider's API. Each defines `API`, and is found without being listed."""
