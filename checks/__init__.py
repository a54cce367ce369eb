"""Turns a change into findings. Knows no forge."""
