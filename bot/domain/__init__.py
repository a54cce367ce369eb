"""The value types and settings that the rest of the bot shares."""
