"""Executions: a person being guided through a procedure."""
