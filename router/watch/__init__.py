"""See what a router does in production: callbacks, counts, spans, audits and shadow mode."""
