"""Snapshot, plan and apply, for a pull request and for an issue."""
