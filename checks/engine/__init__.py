"""Runs the rules over a change or a whole tree."""
