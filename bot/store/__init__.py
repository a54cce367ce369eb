"""What the service keeps: tables, migrations and git mirrors."""
