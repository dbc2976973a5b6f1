"""Plans a tree of organizational units and accounts."""
