"""Faults whose message is fit to show to a user as it is."""


class OpbotError(Exception):
    """opbot cannot do what was asked: exit status 2 in the CLI."""


class ConfigError(OpbotError):
    """A settings or owners file is wrong. The message names the file, the line and the cause."""
