"""Judging moves by the positions that they lead to."""

import random
from statistics import fmean

from cabo import Bot, View
from cabo.options import allows
from cabo_bots.builtin.expert.choices import MOST, list_choices
from cabo_bots.builtin.expert.features import describe, width
from cabo_bots.builtin.expert.network import network_for
from cabo_bots.builtin.expert.profiles import COUNTER, KINDS, STRONG, Floats, believe
from cabo_bots.builtin.expert.reading import count_unseen, read_card, read_rows, teller
from cabo_bots.builtin.expert.stories import STORY, note_move, was_kept
from cabo_bots.builtin.expert.tracking import Position, Tracker
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import write_move

GUESSES = 32


class Expert(Bot):
    """Makes the move that its network likes best."""

    def __init__(self, seed: int) -> None:
        self._tracker = Tracker()

    def act(self, view: View) -> str:
        position = self._tracker.follow(view)
        if view.phase not in ("turn", "drawn"):
            return view.options[-1]
        return write_move(MoveEvaluator(position).best(view))


class MoveEvaluator:
    """Prices a seat's moves in points, of which the chance of winning the game is a part."""

    def __init__(self, position: Position) -> None:
        self._flat, self._seat = position.flat.copy(), position.seat
        players = self._flat[f.PLAYERS]
        self.position, self._network = position, network_for(players)
        self._unseen, self.beliefs = [0.0] * 14, [0.0] * (players * KINDS)
        count_unseen(self._flat, self._unseen)
        believe(players, position.profiles, self._network.sign_weights, self.beliefs)
        self._read(self._flat)

    def best(self, view: View) -> int:
        return self.ranked(view)[0][1]

    def ranked(self, view: View) -> list[tuple[float, int]]:
        """Return the moves that are worth judging, each after its worth, and the best first."""
        return self._ranked([move for move in self._choices() if allows(view, write_move(move))])

    def worth(self, move: int) -> float:
        """Estimate the worth of any legal move, even an exchange that gambles on unseen cards."""
        verb, slot, rest = f.unpack(move)
        if verb not in (f.TAKE, f.REPLACE) or not rest:
            return self._network.worth([self._describe(self._after(move))])[0]
        picked = [slot, *(other for other in range(rest.bit_length()) if rest >> other & 1)]
        places = [f.place(self._seat, slot) for slot in picked]
        rng, positions = random.Random(0), []
        for _ in range(GUESSES):
            flat = self._flat.copy()
            for index in places:
                if flat[index] & f.VALUE == f.HIDDEN:
                    guess = rng.choices(range(14), self._unseen)[0]
                    flat[index] = flat[index] & (STORY | f.SEEN_BY_ALL) | guess
            note_move(flat, self._seat, move)
            f.play_out(flat, self._seat, move)
            cost_a_penalty = flat[f.SIZES + self._seat] > self._flat[f.SIZES + self._seat] + 1
            if cost_a_penalty:
                self._read(flat)
            positions.append(self._describe(flat))
        return fmean(self._network.worth(positions))

    def without_reset(self, seat: int) -> "MoveEvaluator":
        """Return an evaluator of this position as it would be if that seat could not reset."""
        flat = self.position.flat.copy()
        flat[f.RESET_USED + seat] = 1
        return MoveEvaluator(self.position._replace(flat=flat))

    def best_after_drawing(self, value: int) -> int:
        flat = self.position.flat.copy()
        note_move(flat, self._seat, f.DRAW)
        f.play(flat, self._seat, f.DRAW)
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | value
        drawn = MoveEvaluator(self.position._replace(flat=flat))
        return drawn._ranked(drawn._choices())[0][1]

    def likelihoods(self, seat: int, slot: int) -> Floats:
        """Return how much the story of a hidden card favours each value."""
        card, likely = self._flat[f.place(seat, slot)], [0.0] * 14
        told_by = teller(self._flat, self._seat, seat)
        read_card(card, told_by, self._network.odds, self.beliefs, likely)
        return likely

    def chance_of_match(self, seat: int, slot: int) -> float:
        """Return the chance that a card was kept because its owner holds another of its value.

        Measured in games of the built-ins: it rises with the value, and only good players do it.
        """
        card, at = self._flat[f.place(seat, slot)], seat * KINDS
        is_good = self.beliefs[at + STRONG] + self.beliefs[at + COUNTER]
        return was_kept(card) * is_good * min(0.7, 0.09 * max(0, (card & f.VALUE) - 1))

    def _choices(self) -> list[int]:
        moves = [0] * MOST
        return moves[: list_choices(self._flat, self._seat, moves)]

    def _ranked(self, moves: list[int]) -> list[tuple[float, int]]:
        worths = self._network.worth([self._describe(self._after(move)) for move in moves])
        return sorted(zip(worths, moves), key=lambda judged: -judged[0])

    def _read(self, flat: f.Flat) -> None:
        read_rows(flat, self._seat, self._unseen, self._network.odds, self.beliefs, [0.0] * 14)

    def _after(self, move: int) -> f.Flat:
        flat = self._flat.copy()
        note_move(flat, self._seat, move)
        f.play_out(flat, self._seat, move)
        return flat

    def _describe(self, flat: f.Flat) -> Floats:
        position = [0.0] * width(flat[f.PLAYERS])
        describe(flat, self._seat, self._unseen, self._network.odds, self.beliefs, position)
        return position
