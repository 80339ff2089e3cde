"""When the server runs checks by itself, and with which login."""
