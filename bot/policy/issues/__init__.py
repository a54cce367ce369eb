"""Triage commands, routing, and the timers of issues."""
