"""Reads a CSV or XLSX file as the person sees it in their spreadsheet. `tables.read` is the entry point."""
