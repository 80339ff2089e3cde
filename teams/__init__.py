"""People, roles, sign-in, tokens, sites and client roll-out."""
