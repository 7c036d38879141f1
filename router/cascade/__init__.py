"""The tiers and the decision that they make, for any set of labels."""
