"""Procedures: the curated, versioned guides."""
