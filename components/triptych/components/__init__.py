"""The public components. Each turns its arguments into a description, and leaves the rest to `engine`."""
