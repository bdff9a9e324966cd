"""The path that every text takes: detect, apply the policy, merge overlaps."""
