"""The MCP server, through which agents find, read and run procedures."""
