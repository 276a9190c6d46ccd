"""Tells whether gRPC can serve with a certificate's kind of key.

OpenSSL loads Ed25519 and P-521 keys, and so does gRPC, but then no handshake succeeds. The standard library does not
say what kind a key is, so this reads the one field that does (RFC 5280, section 4.1).
"""

import base64
import re

_FIRST_CERTIFICATE = re.compile(rb"-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----([^-]*)")
_VERSION_TAG = 0xA0
_FIELDS_BEFORE_KEY = 5
"""The serial number, the signature's algorithm, the issuer, the validity and the subject."""
_SERVABLE = {
    "RSA": bytes.fromhex("06092a864886f70d010101"),
    "ECDSA P-256": bytes.fromhex("06072a8648ce3d0201 06082a8648ce3d030107"),
    "ECDSA P-384": bytes.fromhex("06072a8648ce3d0201 06052b81040022"),
}
"""How the identifier of each key's algorithm begins."""
KINDS = tuple(_SERVABLE)


def is_servable(chain: bytes) -> bool:
    """`chain` is PEM that OpenSSL has accepted."""
    found = _FIRST_CERTIFICATE.search(chain)
    if not found:
        return False
    certificate, _ = _split(base64.b64decode(found[1]))
    fields, _ = _split(certificate)
    for _skipped in range(_FIELDS_BEFORE_KEY + (fields[0] == _VERSION_TAG)):
        _, fields = _split(fields)
    key, _ = _split(fields)
    algorithm, _ = _split(key)
    return algorithm.startswith(tuple(_SERVABLE.values()))


def _split(data: bytes) -> tuple[bytes, bytes]:
    """The contents of the first DER value, and what follows it."""
    start, length = 2, data[1]
    if length & 0x80:
        start += length & 0x7F
        length = int.from_bytes(data[2:start])
    return data[start : start + length], data[start + length :]
