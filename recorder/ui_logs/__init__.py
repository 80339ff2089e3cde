"""Logs of UI actions that other tools have written, as CSV, XLSX or XES."""
