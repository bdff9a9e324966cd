"""What requests and replies look like, and how they are read and written."""
