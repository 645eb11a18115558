"""The join code, and how SPAKE2 turns it into trust in both ends' public keys."""

import hashlib
import hmac
import secrets
import unicodedata

import zmq
from spake2 import SPAKE2_A, SPAKE2_B
from zmq.utils import z85

ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No I, L, O, 0 or 1.


def new_code() -> str:
    code = "".join(secrets.choice(ALPHABET) for _ in range(6))
    return f"{code[:3]}-{code[3:]}"


def plain_code(typed: str) -> str:
    """Normalise a table code: letter case, spaces and dashes do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def token_id(token: str) -> str:
    """Name a token without giving it away."""
    return hashlib.sha256(f"token {plain_code(token)}".encode()).hexdigest()[:12]


def new_secret_key() -> bytes:
    return bytes(z85.decode(zmq.curve_keypair()[1]))


def public_key(secret_key: bytes) -> bytes:
    return bytes(z85.decode(zmq.curve_public(z85.encode(secret_key))))


class KeyExchange:
    """One end of one exchange. Both keys go into SPAKE2, so a swapped key spoils the proofs."""

    def __init__(self, is_host: bool, code: str, client_key: bytes, host_key: bytes) -> None:
        side = SPAKE2_B if is_host else SPAKE2_A
        self._spake = side(plain_code(code).encode(), idA=client_key, idB=host_key)
        self._labels = (b"host", b"client") if is_host else (b"client", b"host")
        self.offer: bytes = self._spake.start()
        self.proof = self._expected = b""

    def receive(self, their_offer: bytes) -> None:
        try:
            shared = self._spake.finish(their_offer)
        except Exception:  # The library has no one exception for a point that is off the curve.
            shared = secrets.token_bytes(32)
        self.proof, self._expected = (hmac.digest(shared, x, "sha256") for x in self._labels)

    def accepts(self, their_proof: bytes) -> bool:
        return hmac.compare_digest(their_proof, self._expected)
