"""Checks the adapters and their stand-ins against a forge's published specs and samples."""
