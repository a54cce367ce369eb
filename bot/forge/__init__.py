"""One protocol, and an adapter for each forge."""
