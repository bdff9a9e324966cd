"""What the APIs' modules are written in, and the code that reads a body by them."""
