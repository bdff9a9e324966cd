"""Everything that finds values in a text. No HTTP and no policy."""
