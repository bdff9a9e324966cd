"""What values look like in the world. The rules and the tables share these facts."""
