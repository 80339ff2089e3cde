"""The documents that describe screens, events and targets, and functions on addresses, pixels and text."""
