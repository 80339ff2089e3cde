"""The key that signs the extension, and the browser policies that install it."""

import json
import plistlib
import uuid
import zlib
from typing import Any, cast

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from core.errors import Conflict
from core.messages import say
from infra.encryption import decrypt, encrypt
from teams.models import ServerKey
from teams.services import crx

UPDATES = "/extension/updates.xml"
# Each browser's key in the Windows registry, and its preference domain on macOS.
BROWSERS = {"Google\\Chrome": "com.google.Chrome", "Microsoft\\Edge": "com.microsoft.Edge"}


def signing_key() -> rsa.RSAPrivateKey:
    """Return the key, creating it once. The extension's id derives from it, so all processes share it."""
    if (row := ServerKey.objects.filter(name="extension").first()) is None:
        row, _ = ServerKey.objects.get_or_create(
            name="extension", defaults={"encrypted": _new_encrypted_key()}
        )
    try:
        pem = decrypt(row.encrypted).encode()
    except Conflict:
        raise Conflict(
            say(
                "The server’s secret key has changed, so it cannot sign the extension. "
                "Run `stepmark change-key` with the old one, "
                "or see “A lost secret key” in the manual’s page on roll-out."
            )
        ) from None
    key = serialization.load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=True)
    return cast(rsa.RSAPrivateKey, key)


def extension_id() -> str:
    return crx.extension_id(signing_key())


def for_linux(server: str) -> bytes:
    own = {"3rdparty": {"extensions": {extension_id(): {"server": server}}}}
    return json.dumps(_install_policy(server) | own, indent=2).encode()


def for_windows(server: str) -> bytes:
    """Return a .reg file. It uses the forcelist, as an `ExtensionSettings` key would hide the company's."""
    lines, own = ["Windows Registry Editor Version 5.00"], extension_id()
    # A company's own entries count from 1, so a high number avoids them.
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

    parts = [payload(each, **_install_policy(server)) for each in BROWSERS.values()]
    parts += [payload(f"{each}.extensions.{extension_id()}", server=server) for each in BROWSERS.values()]
    top = payload("Configuration", PayloadDisplayName="Stepmark", PayloadScope="System", PayloadContent=parts)
    return plistlib.dumps(top)


POLICIES = {"stepmark.json": for_linux, "stepmark.reg": for_windows, "stepmark.mobileconfig": for_macos}


def _install_policy(server: str) -> dict[str, Any]:
    settings = {"installation_mode": "force_installed", "update_url": server + UPDATES}
    return {"ExtensionSettings": {extension_id(): settings}}


def _new_encrypted_key() -> str:
    key, plain = rsa.generate_private_key(65537, 2048), serialization.NoEncryption()
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain)
    return encrypt(pem.decode())
