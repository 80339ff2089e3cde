"""Backups: one zip of all rows and files, which can be restored to either database and either storage."""
