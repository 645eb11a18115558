"""Leading a bot through a recorded game again, up to one move."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple

from cabo import Bot, CaboError, Game, IllegalMove, Record, View
from cabo_bots.child import libraries, script
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.manifest import read_command


class Question(NamedTuple):
    """One move of a record, as its seat was asked for it."""

    first: View
    earlier: list[View]
    view: View
    played: str | None
    """None if the seat forfeited there instead."""

    def lead_up(self, bot: Bot) -> None:
        """Replay the bot's earlier turns, overruling its moves so that the game stays the same."""
        with _no_breakpoints(), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            bot.on_game_start(self.first)
            for view in self.earlier:
                bot.act(view)


def debug_move(entry: Entry, record: Record, move: int, say: Callable[[str], None]) -> None:
    """Ask a bot for one move of a record again, in this process if it is a Python bot."""
    question = question_at(record, move, entry.name if entry.path else None)
    view, seat = question.view, question.view.seat or 0
    with Player(entry, Limits(), seed=0) as program:
        try:
            bot: Bot = program
            if entry.path and not (entry.path.is_dir() and read_command(entry.path)):
                libraries.patch_libraries(seed=0)
                bot = script.load(entry.path, entry.params)
            question.lead_up(bot)
            whose = "" if record.players[seat] == entry.name else f", of {record.players[seat]}"
            say(f"--- Move {move}{whose}\n{view}\nThen: {question.played or 'it forfeited'}")
            now = bot.act(view)
        except BotFault as fault:
            raise CaboError(f"{entry.name} {fault.what}.\n{fault.trace}".strip()) from None
    if printed := program.log.prints().get((1, len(question.earlier) + 3)):
        say(printed.rstrip())
    try:
        Game.from_view(view).play(seat, now)
    except IllegalMove as error:
        raise CaboError(f"Now:  {now!r}, but {error}.") from None
    say(f"Now:  {now}")


def fault_move(record: Record, name: str | None = None) -> int | None:
    """Find the number of the move at which `name` forfeited, or else at which anybody first did."""
    own = [each for each in record.forfeits if name in record.players[each.seat : each.seat + 1]]
    for forfeit in own or record.forfeits:
        made = sum(len(each.moves) for each in record.rounds)
        return 1 + (made if forfeit.step is None else forfeit.step)
    return None


def question_at(record: Record, number: int, name: str | None = None) -> Question:
    """Find what a bot was asked at a move, from 1. If `name` played, it must be its move."""
    record.replay(seed=0)
    moves: list[tuple[int, str | None]] = [move for each in record.rounds for move in each.moves]
    if record.forfeit and record.forfeit.step is None:
        moves.append((record.forfeit.seat, None))
    if not 1 <= number <= len(moves):
        raise CaboError(f"That game has moves 1 to {len(moves)}, not {number}.")
    seat, played = moves[number - 1]
    if name in record.players and record.players[seat] != name:
        own = [n for n, (mover, _) in enumerate(moves, 1) if record.players[mover] == name]
        near = " and ".join(map(str, sorted(sorted(own, key=lambda n: abs(n - number))[:2])))
        raise CaboError(
            f"Move {number} is {record.players[seat]}'s. The nearest of {name}: {near or 'none'}."
        )
    if any((each.seat, each.step) == (seat, number - 1) for each in record.forfeits):
        played = None
    steps = zip(record.steps(seed=0), moves[:number])
    *earlier, view = [game.view(seat) for game, (mover, _) in steps if mover == seat]
    return Question(next(record.steps(seed=0)).view(seat), earlier, view, played)


@contextmanager
def _no_breakpoints() -> Iterator[None]:
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        yield
    finally:
        sys.breakpointhook = hook
