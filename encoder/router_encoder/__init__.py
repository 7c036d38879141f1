"""The files of the router's fine-tuned encoder. `Router(encoder=True)` finds them here."""
