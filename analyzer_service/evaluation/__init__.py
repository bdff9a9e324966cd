"""Score a running server on a user's own labelled texts."""
