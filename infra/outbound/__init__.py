"""Connections to addresses that users gave, which must not reach a closed network."""
