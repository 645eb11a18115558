"""One game between bots."""

from collections.abc import Sequence
from time import perf_counter

import msgspec

from cabo import Bot, Game, IllegalMove, View
from cabo_bots.limits import Fault

LISTED_MOVES = 12


class Stopwatch:
    """The moves that one bot made, and the time on the clock that they took."""

    def __init__(self) -> None:
        self.moves, self.seconds, self.slowest = 0, 0.0, 0.0


def play_game(
    game: Game, bots: Sequence[Bot], stopwatches: Sequence[Stopwatch]
) -> dict[int, Fault]:
    """Play until the end or a fault. Returns the faults by seat; the first forfeits the game."""
    faults: dict[int, Fault] = {}
    started, seat = [], 0
    try:
        for seat, bot in enumerate(bots):
            bot.on_game_start(game.view(seat))
            started.append(seat)
        while game.to_move is not None:
            seat = game.to_move
            play_move(game, seat, bots[seat], stopwatches[seat])
    except Fault as fault:
        faults[seat] = fault
    others = tuple(other for other in range(len(bots)) if other not in faults)
    for seat in (seat for seat in started if seat in others):
        view = game.view(seat)
        if not game.over:
            view = msgspec.structs.replace(
                view, phase="over", to_move=None, options=(), winners=others
            )
        try:
            bots[seat].on_game_end(view)
        except Fault as fault:
            faults[seat] = fault
    return faults


def play_move(game: Game, seat: int, bot: Bot, stopwatch: Stopwatch) -> None:
    view = game.view(seat)
    began = perf_counter()
    try:
        move = bot.act(view)
    except Fault as fault:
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


def illegal(move: str, reason: str, view: View) -> Fault:
    what = f"returned {move[:40]!r} in round {view.round}, but {reason}"
    return with_legal_moves(Fault("illegal-move", what), view)


def with_legal_moves(fault: Fault, view: View) -> Fault:
    if fault.kind not in ("bad-answer", "illegal-move"):
        return fault
    moves = ", ".join(view.options[:LISTED_MOVES]) + ", ..." * (len(view.options) > LISTED_MOVES)
    return Fault(fault.kind, f"{fault.what}. Legal moves: {moves}", fault.trace)
