"""Presidio's protocol and configuration files: /analyze, /anonymize and the listings."""
