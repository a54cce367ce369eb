"""One file a rule, with its explanation."""
