"""Build and calibrate the shipped weights, and refit from traffic. Needs the `train` extra."""
