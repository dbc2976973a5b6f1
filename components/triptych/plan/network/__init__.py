"""Plans a network: its subnets, addresses, routes and firewall rules."""
