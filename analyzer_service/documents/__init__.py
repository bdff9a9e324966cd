"""The text of documents, e-mails and pictures. It knows nothing of personal data."""
