"""The text of files: plain text, e-mail, PDF, Word and Excel. It knows nothing of personal data."""
