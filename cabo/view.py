"""What one seat may know. Views are immutable all the way down, so they can be shared."""

import msgspec

from cabo.moves import Phase
from cabo.rules import Rules

ROUND_END, RESHUFFLE = "round-end", "reshuffle"


class Event(msgspec.Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """A move, or with `seat` None a reshuffle or a round's end, which alone has later fields."""

    seat: int | None
    move: str
    shown: tuple[int, ...]
    """The values that the move showed to this viewer."""
    rows: tuple[tuple[int, ...], ...] | None = None
    scores: tuple[int, ...] | None = None
    caller: int | None = None
    kamikaze: int | None = None
    """The seat that held 12, 12, 13, 13."""
    resets: tuple[int, ...] = ()
    """The seats whose total fell back after this round."""


class View(msgspec.Struct, frozen=True, gc=False):
    """The game as one seat, or a spectator, knows it. Seats and slots count from 0."""

    seat: int | None
    """The viewer; None for a spectator."""
    phase: Phase
    round: int
    """From 1."""
    rows: tuple[tuple[int | None, ...], ...]
    """Per seat and slot, the value if the viewer has seen that card in this round."""
    face_up: tuple[tuple[bool, ...], ...]
    seen_by: tuple[tuple[tuple[int, ...], ...], ...]
    """Per seat and slot, the seats that have seen that card. Everybody can follow this."""
    discards: tuple[int, ...]
    """Top card last."""
    deck_size: int
    drawn: int | None
    """The card in the mover's hand, if the viewer has seen it."""
    to_move: int | None
    starter: int
    caller: int | None
    turns: int
    """The turns finished in this round."""
    penalty_due: bool
    """Whether a penalty card will follow the card being placed."""
    rules: Rules
    scores: tuple[tuple[int, ...], ...]
    """Per finished round and seat."""
    totals: tuple[int, ...]
    reset_used: tuple[bool, ...]
    winners: tuple[int, ...]
    """Empty until the game is over."""
    events: tuple[Event, ...]
    """From the viewer's last move on; for a spectator, the whole game."""
    options: tuple[str, ...]
    """The viewer's legal moves. Other sets of slots may be exchanged too."""

    def __str__(self) -> str:
        viewer = "a spectator" if self.seat is None else f"seat {self.seat}"
        lines = [f"Round {self.round}, phase {self.phase!r}, as {viewer} knows it (* is face up)"]
        for seat, (row, face_up) in enumerate(zip(self.rows, self.face_up, strict=True)):
            cards = " ".join(
                f"{'?' if value is None else value}{'*' if up else ''}"
                for value, up in zip(row, face_up, strict=True)
            )
            roles = {", to move": self.to_move, ", caller": self.caller}
            notes = "".join(role for role, holder in roles.items() if holder == seat)
            lines.append(f"  seat {seat}: [{cards}], total {self.totals[seat]}{notes}")
        top = self.discards[-1] if self.discards else None
        lines.append(f"  deck: {self.deck_size} cards, top discard: {top}, drawn: {self.drawn}")
        lines.append(f"  options: {', '.join(self.options) or 'none'}")
        return "\n".join(lines)
