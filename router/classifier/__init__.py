"""A linear classifier over named features. Serving needs no NumPy; training lives apart."""
