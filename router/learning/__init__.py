"""Refit from a traffic log, so that fewer cases need the LLM. Needs the `train` extra."""
