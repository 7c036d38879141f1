"""The one place that reads users' files, however they were saved."""
