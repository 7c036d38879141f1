"""The built-in rules for outputs, one table a topic."""
