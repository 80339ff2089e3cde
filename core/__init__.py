"""Logic that the server and the desktop client share. It does not import Django."""
