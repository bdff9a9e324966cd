"""Speed and memory beside Presidio, and a load script. docs/performance.md has the method."""
