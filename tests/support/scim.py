"""The bodies of SCIM's requests."""

USER, GROUP = (f"urn:ietf:params:scim:schemas:core:2.0:{each}" for each in ("User", "Group"))
ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"


def person(email, **more):
    name = {"givenName": email.partition("@")[0].title(), "familyName": "Example"}
    emails = [{"primary": True, "type": "work", "value": email}]
    return {"schemas": [USER], "userName": email, "active": True, "name": name, "emails": emails, **more}


def operations(*changes):
    return {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": changes}
