"""Erasing for good: a text, a region of a screenshot, a person or a team."""
