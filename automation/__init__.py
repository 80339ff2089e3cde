"""Runs with nobody watching, and the owner's settings that allow them."""
