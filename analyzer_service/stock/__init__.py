"""Presidio's YAML files, turned into our recognizers."""
