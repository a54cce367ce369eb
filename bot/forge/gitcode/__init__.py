"""GitCode."""
