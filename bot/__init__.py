"""Keeps pull requests and issues in the state that policy says they should have."""
