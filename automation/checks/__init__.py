"""Headless runs that test whether procedures still work."""
