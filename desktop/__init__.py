"""The desktop client. It knows no Django, and sees the server as the extension does."""
