"""Connections to addresses that users gave. They reach only private networks that the operator allows."""
