"""The referee's own certificate. Browsers give a page the camera only over HTTPS."""

import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from messages import Message
from messages.errors import UnusableInputError
from referee.storage import data_folder

LIFETIME = timedelta(days=390)  # Apple refuses one that lasts much longer
MARGIN = timedelta(days=2)  # for a phone whose clock is off, and for a match that is under way
OWNER_ONLY = 0o600


def certificate_for(address: str) -> Path:
    """A file with the key and the certificate. It is kept, so that a phone warns about it only once."""
    path = data_folder() / "certificates" / f"{address}.pem"
    with suppress(OSError, ValueError):
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + MARGIN:
            return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
            file.write(_made_for(address))
    except OSError as error:
        raise UnusableInputError(
            Message("storage.no_folder", path=str(path.parent), cause=str(error.strerror))
        ) from error
    return path


def _made_for(address: str) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "table-referee")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ) + certificate.public_bytes(pem)
