"""Speed and memory beside stock Presidio, and a load script. docs/performance.md has the method."""
