"""Syntax alone: text goes in, and fields and tables come out. No reader knows an entity type."""
