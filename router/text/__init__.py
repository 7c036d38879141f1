"""Turns what a host sends into the person's own words, clause by clause. It knows no label."""
