"""Read users' files however they were saved, and write files without harming them."""
