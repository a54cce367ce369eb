"""Gitee."""
