"""A certificate that a server signs itself, for HTTPS on a LAN."""

import ipaddress
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cabo import files

_SUBJECT = x509.Name.from_rfc4514_string("CN=Cabo league")
_LIFE, _RENEWED_BEFORE = timedelta(days=820), timedelta(days=180)
"""Apple's systems refuse a certificate that lasts over 825 days."""


class Certificate(NamedTuple):
    """What a server needs to speak TLS, and what people compare in their browser."""

    context: ssl.SSLContext
    fingerprint: str


def kept_certificate(path: Path, hosts: Sequence[str]) -> Certificate:
    """Load the certificate, or make one if it is missing, old, or not for the first host."""
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_fresh = kept.not_valid_after_utc - datetime.now(UTC) > _RENEWED_BEFORE
        if is_fresh and _name_of(hosts[0]) in names:
            return _load(path)
    files.write_private(path, _make(hosts), durable=True)
    return _load(path)


def is_self_made(certificate: bytes) -> bool:
    """Tell whether a certificate claims to be one of ours. Anybody can make that claim."""
    return x509.load_der_x509_certificate(certificate).issuer == _SUBJECT


def _load(path: Path) -> Certificate:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path)
    digest = x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(hashes.SHA256())
    return Certificate(context, digest.hex(":").upper())


def _make(hosts: Sequence[str]) -> bytes:
    key, now, own_name = (
        ec.generate_private_key(ec.SECP256R1()),
        datetime.now(UTC),
        socket.gethostname(),
    )
    names = [
        name for name in dict.fromkeys([*hosts, own_name, f"{own_name}.local"]) if name.isascii()
    ]
    certificate = (
        x509.CertificateBuilder(_SUBJECT, _SUBJECT, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(map(_name_of, names)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


def _name_of(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
