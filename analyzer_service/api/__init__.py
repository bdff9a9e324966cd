"""What the features share of HTTP: bodies, scan options, offsets, access and refusals."""
