"""Reversible masking: values become tokens on the way to the model, and values again after."""
