"""Per operator: what its docs promise and what its code enforces."""
