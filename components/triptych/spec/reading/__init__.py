"""Finds a description, and reads it as it was typed."""
