"""The desktop client. It does not import Django, and uses the server's API and socket like the extension."""
