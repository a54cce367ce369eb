"""Readers of what builds an operator: CMake files, includes and kernel configurations."""
