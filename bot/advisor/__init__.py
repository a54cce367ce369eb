"""The optional model reviewer."""
