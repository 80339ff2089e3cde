"""SCIM 2.0, through which an identity provider keeps a team's people and groups."""
