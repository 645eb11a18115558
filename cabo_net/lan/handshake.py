"""The host's side of the handshake on the first port. It has no sockets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from cabo_net.lan.addresses import Address
from cabo_net.lan.key_exchange import KeyExchange
from cabo_net.messages import (
    HANDSHAKE_VERSION,
    Message,
    Offer,
    Probe,
    Proof,
    Reader,
    Refused,
    Welcome,
)
from cabo_net.rate_limit import RateLimiter

GUESSES_A_MINUTE, GUESSES_FROM_ALL, OFFERS_A_SECOND = 10, 60, 10

_read = Reader[Probe | Offer | Proof](Probe | Offer | Proof)


@dataclass
class Handshake:
    """One connection's way through the handshake."""

    source: str
    by_link: bool = False
    """Whether it came through the web server's tunnel."""
    key: bytes = b""
    exchange: KeyExchange | None = None
    is_guessable: bool = True
    """Whether its password is the short code."""


class Admission(Protocol):
    """Whom a host lets in."""

    def token_for(self, handshake: Handshake, token_id: str) -> str | None:
        """Return the token that must be proved: None if it is the code, and "" if none will do."""

    def admit(self, handshake: Handshake) -> None: ...


class HandshakeServer:
    """Lets in the keys of those who prove the code, and limits the guesses."""

    def __init__(self, welcome: Welcome, code: str, admission: Admission) -> None:
        self.welcome, self._code, self._admission = welcome, code, admission
        self.on_duplicate: Callable[[Address], None] = lambda _: None
        """Told of another host that says that it has this table. That proves nothing."""
        self._offers = RateLimiter(4 * OFFERS_A_SECOND, OFFERS_A_SECOND)
        self._own_offers = RateLimiter(3, 0.2)
        """Each address has these besides, so that a flood from another does not keep it out."""
        self.on_wrong_password: Callable[[Handshake], None] = lambda _handshake: None
        self.allow_guesses(GUESSES_A_MINUTE)

    def allow_guesses(self, a_minute: int) -> None:
        """Set how many wrong codes may come from one address."""
        from_all = max(a_minute, GUESSES_FROM_ALL)
        self._guesses = RateLimiter(a_minute, a_minute / 60)
        self._all_guesses = RateLimiter(from_all, from_all / 60)

    def answer(self, handshake: Handshake, data: bytes, now: float) -> Message:
        match _read(data):
            case Probe(protocol, table, their_key, port):
                if protocol != HANDSHAKE_VERSION:
                    return Refused("protocol")
                if handshake.by_link:
                    return replace(self.welcome, open=False)
                if table == self.welcome.table and their_key != self.welcome.key:
                    self.on_duplicate(Address(handshake.source, port))
                return self.welcome
            case Offer(key, spake, token_id):
                if not (self._offers.allow(now) or self._own_offers.allow(now, handshake.source)):
                    return Refused("busy")
                token = self._admission.token_for(handshake, token_id)
                handshake.key, handshake.is_guessable = key, token is None
                if token == "":
                    self.on_wrong_password(handshake)
                    return Refused("token")
                handshake.exchange = KeyExchange(True, token or self._code, key, self.welcome.key)
                handshake.exchange.receive(spake)
                return Offer(self.welcome.key, handshake.exchange.offer)
            case Proof(proof) if handshake.exchange:
                exchange, handshake.exchange = handshake.exchange, None
                return self._check_proof(handshake, exchange, proof, now)
        return Refused("protocol")

    def _check_proof(
        self, handshake: Handshake, exchange: KeyExchange, proof: bytes, now: float
    ) -> Message:
        """Check the client's proof before the host gives its own, so that each guess is counted."""
        guesses = min(self._guesses.tokens(now, handshake.source), self._all_guesses.tokens(now))
        if handshake.is_guessable and guesses < 1:
            return Refused("guesses")
        if exchange.accepts(proof):
            self._admission.admit(handshake)
            return Proof(exchange.proof)
        self.on_wrong_password(handshake)
        if not handshake.is_guessable:
            return Refused("token")
        self._guesses.allow(now, handshake.source)
        self._all_guesses.allow(now)
        return Refused("code")
