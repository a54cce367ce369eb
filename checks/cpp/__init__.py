"""Facts about C++ source: syntax, guards, constants and log calls."""
