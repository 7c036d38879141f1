"""Build the shipped weights from `corpus/`, and calibrate them. Run `python -m router.training --help`."""
