"""The built-in rules for turns, one table a topic."""
