"""Compares a plan with what is deployed, and refuses the edits that would do harm."""
