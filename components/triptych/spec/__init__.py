"""What users write: read from files or Python, merged, and checked field by field."""
