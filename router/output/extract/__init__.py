"""The details that are read from a prompt: count, horizon, properties and title."""
