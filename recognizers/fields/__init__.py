"""Labelled fields: a key, a tag or an option names its value, as a header names a column."""
