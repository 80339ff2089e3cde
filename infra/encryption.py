"""Encrypts the secrets that the server must read again, so that a copy of the database hides them."""

import base64
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.utils.crypto import salted_hmac

from core.errors import Conflict
from core.messages import say

# The encryption key derives from this, so changing it would make every stored secret unreadable.
SALT = "core.sealing"


def encrypt(content: object) -> str:
    """Return a Fernet token, whose first byte is its format's version."""
    return _cipher().encrypt(json.dumps(content).encode()).decode()


def decrypt(token: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(token))
    except InvalidToken:
        raise Conflict(
            say(
                "The server’s secret key has changed, so it cannot read the secrets that it has stored. "
                "They have to be given again, "
                "unless whoever runs it uses `stepmark change-key` with the old key."
            )
        ) from None


def reencrypt(token: str, *, new_key: str, old_key: str) -> str | None:
    """Return the token under the new key, or None if neither key opens it."""
    try:
        return MultiFernet([_cipher(new_key), _cipher(old_key)]).rotate(token).decode()
    except InvalidToken:
        return None


class SessionSerializer:
    """Encrypts sessions, which hold new tokens, two-factor keys and messages that name people."""

    def dumps(self, data: object) -> bytes:
        return encrypt(data).encode()

    def loads(self, data: bytes) -> Any:
        return decrypt(data.decode())


def _cipher(key: str | None = None) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac(SALT, "", key, algorithm="sha256").digest()))
