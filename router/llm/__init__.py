"""The LLM tier: providers, resilience, cache and fixtures. It knows no label."""
