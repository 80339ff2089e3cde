"""For what the server has to read again, and a copy of the database must not give away."""

import base64
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from core.errors import Conflict


def seal(content: object) -> str:
    """A Fernet token, whose first byte is its format's version."""
    return _cipher().encrypt(json.dumps(content).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(sealed))
    except InvalidToken:
        raise Conflict(
            "The server’s secret key has changed, so the saved login and secrets have to be given again."
        ) from None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("core.sealing", "", algorithm="sha256").digest()))
