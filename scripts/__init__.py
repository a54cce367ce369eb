"""Tools for developing opbot. They are not installed with it."""
