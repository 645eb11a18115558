"""The 256-bit secret from which a tournament's deals and its bots' seeds come."""

import hashlib
import hmac
import os

from cabo import CaboError


class Secret:
    """The source of a tournament's deals and its bots' seeds."""

    def __init__(self, digits: str) -> None:
        try:
            self._key = bytes.fromhex(digits)
        except ValueError:
            self._key = b""
        if len(self._key) != 32:
            raise CaboError("A secret is 64 hexadecimal digits, as a finished tournament shows.")
        self.digits = self._key.hex()
        self.hash = hashlib.sha256(self._key).hexdigest()

    @classmethod
    def new(cls, seed: int | None) -> "Secret":
        key = os.urandom(32) if seed is None else hashlib.sha256(b"seed %d" % seed).digest()
        return cls(key.hex())

    def deal(self, number: int) -> bytes:
        """Derive the engine's seed for a whole game's decks."""
        return hmac.digest(self._key, b"deal %d" % number, "sha256")

    def bot_seed(self, batch: int, seat: int) -> int:
        return int.from_bytes(hmac.digest(self._key, b"bot %d %d" % (batch, seat), "sha256")[:8])
