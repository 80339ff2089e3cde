"""Pure logic that the server and the desktop client share. It knows no Django."""
