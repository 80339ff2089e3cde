"""Runs in a browser on the server: called by a program, by an agent over MCP, or by a schedule."""
