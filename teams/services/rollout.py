"""The extension, signed with this server's own key, and the policies that install it."""

import json
import plistlib
import uuid
import zlib
from typing import Any, cast

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from core.errors import Conflict
from infra.encryption import decrypt, encrypt
from teams.models import ServerKey
from teams.services import crx

UPDATES = "/extension/updates.xml"
# Where each browser looks: in Windows's registry, and in macOS's preferences.
BROWSERS = {"Google\\Chrome": "com.google.Chrome", "Microsoft\\Edge": "com.microsoft.Edge"}


def signing_key() -> rsa.RSAPrivateKey:
    """The extension's id follows from it, so it is made once, and is in the database for every process."""
    row = ServerKey.objects.filter(name="extension").first()
    row = (
        row or ServerKey.objects.get_or_create(name="extension", defaults={"sealed": encrypt(_new_key())})[0]
    )
    try:
        pem = decrypt(row.sealed).encode()
    except Conflict:
        raise Conflict(
            "The server’s secret key has changed, so it cannot sign the extension. "
            "Run `stepmark change-key` with the old one, "
            "or see “A lost secret key” in the manual’s page on roll-out."
        ) from None
    return cast(
        rsa.RSAPrivateKey, serialization.load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=True)
    )


def extension_id() -> str:
    return crx.id_of(signing_key())


def for_linux(server: str) -> bytes:
    own = {"3rdparty": {"extensions": {extension_id(): {"server": server}}}}
    return json.dumps(_installing(server) | own, indent=2).encode()


def for_windows(server: str) -> bytes:
    """Add one entry to a list.

    A subkey of `ExtensionSettings` would hide the company's value of that name.
    """
    lines, own = ["Windows Registry Editor Version 5.00"], extension_id()
    # A list's entries may have any numbers, and a company's own count from 1.
    number = str(10_000 + zlib.crc32(own.encode()) % 90_000)
    for browser in BROWSERS:
        keys = {
            "ExtensionInstallForcelist": {number: f"{own};{server}{UPDATES}"},
            f"3rdparty\\extensions\\{own}\\policy": {"server": server},
        }
        for key, values in keys.items():
            lines += ["", f"[HKEY_LOCAL_MACHINE\\SOFTWARE\\Policies\\{browser}\\{key}]"]
            lines += [f'"{name}"={json.dumps(value)}' for name, value in values.items()]
    return "\r\n".join([*lines, ""]).encode("utf-16")


def for_macos(server: str) -> bytes:
    def payload(kind: str, **content: Any) -> dict[str, Any]:
        name = f"stepmark.{extension_id()}.{kind}"
        identity = {"PayloadIdentifier": name, "PayloadUUID": str(uuid.uuid5(uuid.NAMESPACE_DNS, name))}
        return {"PayloadType": kind, "PayloadVersion": 1, **identity, **content}

    parts = [payload(each, **_installing(server)) for each in BROWSERS.values()]
    parts += [payload(f"{each}.extensions.{extension_id()}", server=server) for each in BROWSERS.values()]
    return plistlib.dumps(
        payload("Configuration", PayloadDisplayName="Stepmark", PayloadScope="System", PayloadContent=parts)
    )


POLICIES = {"stepmark.json": for_linux, "stepmark.reg": for_windows, "stepmark.mobileconfig": for_macos}


def _installing(server: str) -> dict[str, Any]:
    settings = {"installation_mode": "force_installed", "update_url": server + UPDATES}
    return {"ExtensionSettings": {extension_id(): settings}}


def _new_key() -> str:
    key, plain = rsa.generate_private_key(65537, 2048), serialization.NoEncryption()
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain).decode()
