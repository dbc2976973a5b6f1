"""What every other part builds on: errors, expressions, the graph of resources, and the clouds' drivers."""
