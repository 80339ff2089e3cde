"""Readers that convert other formats to bundles. They run nothing in a file, and fetch nothing."""
