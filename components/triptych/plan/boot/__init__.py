"""Plans a machine's first boot: its login and its user data."""
