"""Chrome's signed package format. https://chromium.googlesource.com/chromium/src/+/main/components/crx_file/crx3.proto"""

import hashlib
import struct

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

RSA_PROOF, SIGNED_DATA = 2, 10000


def extension_id(key: RSAPrivateKey) -> str:
    return _id_bytes(key).hex().translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))


def sign(archive: bytes, key: RSAPrivateKey) -> bytes:
    data = _field(1, _id_bytes(key))
    message = b"CRX3 SignedData\0" + struct.pack("<I", len(data)) + data + archive
    signature = key.sign(message, PKCS1v15(), hashes.SHA256())
    header = _field(RSA_PROOF, _field(1, _public(key)) + _field(2, signature)) + _field(SIGNED_DATA, data)
    return b"Cr24" + struct.pack("<II", 3, len(header)) + header + archive


def _public(key: RSAPrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def _id_bytes(key: RSAPrivateKey) -> bytes:
    return hashlib.sha256(_public(key)).digest()[:16]


def _field(number: int, content: bytes) -> bytes:
    """Encode a length-delimited Protocol Buffers field."""
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
