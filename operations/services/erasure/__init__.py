"""Permanent erasure of a text, a region of a screenshot, a person's data or a team."""
