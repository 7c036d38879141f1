"""The caller's own labels, on the same cascade."""
