"""Executions, their logs, and the socket that clients talk to."""
