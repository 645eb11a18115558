"""One game between bots."""

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import NamedTuple

import msgspec

from cabo import Bot, Game, IllegalMove, View
from cabo.record import Forfeit, winners_despite
from cabo_bots.child.fault import BotFault

LISTED_MOVES = 12


class Stopwatch:
    """The moves that one bot made, and the time on the clock that they took."""

    def __init__(self) -> None:
        self.moves, self.seconds, self.slowest = 0, 0.0, 0.0


class Faults(NamedTuple):
    """What went wrong in a game, if anything. Faults are by seat, in the order that they came."""

    forfeits: list[Forfeit]
    faults: dict[int, BotFault]
    """Those that caused the forfeits."""
    late_faults: dict[int, BotFault]
    """Those in `on_game_end`, which change no result."""


def play_game(
    game: Game,
    bots: Sequence[Bot],
    stopwatches: Sequence[Stopwatch],
    stand_in: Callable[[int], Bot] | None = None,
    benched: Mapping[int, BotFault] | None = None,
) -> Faults:
    """Play one game. A fault ends it, unless there is a `stand_in` to finish that seat.

    The `benched` forfeit from the start, and hear nothing of the game.
    """
    outcome, seated, watches = Faults([], {}, {}), list(bots), list(stopwatches)
    started = []

    def forfeit(seat: int, fault: BotFault) -> None:
        step = sum(len(moves) for _deck, moves in game.history()[1]) if stand_in else None
        outcome.forfeits.append(Forfeit(seat, str(fault), step))
        outcome.faults[seat] = fault
        if stand_in:
            seated[seat], watches[seat] = stand_in(seat), Stopwatch()

    for seat, reason in (benched or {}).items():
        forfeit(seat, reason)
    for seat, bot in enumerate(bots):
        if seat not in outcome.faults and (stand_in or not outcome.faults):
            try:
                bot.on_game_start(game.view(seat))
                started.append(seat)
            except BotFault as fault:
                forfeit(seat, fault)
    while (mover := game.to_move) is not None and (stand_in or not outcome.faults):
        try:
            play_move(game, mover, seated[mover], watches[mover])
        except BotFault as fault:
            if mover in outcome.faults:
                raise  # The stand-in is ours, so this is a bug and not a result.
            forfeit(mover, fault)
    for seat in started:
        if seat not in outcome.faults:
            try:
                bots[seat].on_game_end(_last_view(game, seat, outcome.forfeits))
            except BotFault as fault:
                outcome.late_faults[seat] = fault
    return outcome


def _last_view(game: Game, seat: int, forfeits: Sequence[Forfeit]) -> View:
    view = game.view(seat)
    if not forfeits:
        return view
    winners = tuple(winners_despite(game, forfeits))
    return msgspec.structs.replace(view, phase="over", to_move=None, options=(), winners=winners)


def play_move(game: Game, seat: int, bot: Bot, stopwatch: Stopwatch) -> None:
    view = game.view(seat)
    began = perf_counter()
    try:
        move = bot.act(view)
    except BotFault as fault:
        raise with_legal_moves(fault, view) from None
    seconds = perf_counter() - began
    stopwatch.moves += 1
    stopwatch.seconds += seconds
    if seconds > stopwatch.slowest:
        stopwatch.slowest = seconds
    try:
        game.play(seat, move)
    except IllegalMove as error:
        raise illegal(move, str(error), view) from None


def illegal(move: str, reason: str, view: View) -> BotFault:
    what = f"returned {move[:40]!r} in round {view.round}, but {reason}"
    return with_legal_moves(BotFault("illegal-move", what), view)


def with_legal_moves(fault: BotFault, view: View) -> BotFault:
    if fault.kind not in ("bad-answer", "illegal-move"):
        return fault
    more = ", ..." if len(view.options) > LISTED_MOVES else ""
    moves = ", ".join(view.options[:LISTED_MOVES]) + more
    return BotFault(fault.kind, f"{fault.what}. Legal moves: {moves}", fault.trace)
