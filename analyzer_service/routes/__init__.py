"""The views: thin, one blueprint for each group of routes."""
