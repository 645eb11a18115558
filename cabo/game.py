"""A whole game: rounds, totals, and `view`, the only way in which its secrets leave."""

from collections.abc import Iterable, Sequence
from operator import add

from cabo import options, scoring
from cabo.card import FACE_UP, PUBLIC, SEAT_0, SEEN_BY, VALUE
from cabo.deck import DECK, POWERS, Deck, Seed, checked_deck, reshuffled, shuffled, shuffling_key
from cabo.effects import without_secret
from cabo.errors import CaboError, IllegalMove
from cabo.guess import Guess, guess_round
from cabo.moves import NOTATION, Move, parse
from cabo.options import likeness
from cabo.round import MOVES, Round
from cabo.rules import MAX_PLAYERS, MIN_PLAYERS, RulesLike, rules_from
from cabo.view import RESHUFFLE, ROUND_END, Event, View


class Game:
    """A game of Cabo. `decks` fixes the first rounds; later ones are shuffled from `seed`.

    Likewise `reshuffles` fixes, round by round, the decks that are made of the discards.
    """

    over: bool
    to_move: int | None
    round: int

    def __init__(
        self,
        players: int,
        rules: RulesLike = "standard",
        seed: Seed = None,
        decks: Iterable[Sequence[int]] | None = None,
        starter: int = 0,
        *,
        reshuffles: Iterable[Sequence[Sequence[int]]] = (),
    ) -> None:
        if type(players) is not int or not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise CaboError(f"Cabo is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players!r}.")
        if type(starter) is not int or not 0 <= starter < players:
            raise CaboError(f"The starter must be a seat from 0 to {players - 1}, not {starter!r}.")
        self.players = players
        self.rules = rules_from(rules)
        self.over = False
        self._key = shuffling_key(seed)
        self._decks = [checked_deck(deck, n) for n, deck in enumerate(decks or (), 1)]
        self._fixed_reshuffles = tuple(tuple(map(tuple, each)) for each in reshuffles)
        self._reshuffles: tuple[tuple[int, Deck], ...] = ()  # Those made, each with its round.
        self._first_starter: int | None = starter
        self._scores: tuple[scoring.Scores, ...] = ()
        self._totals = (0,) * players
        self._reset_used = (self.rules.reset_times == "never",) * players
        self._winners: tuple[int, ...] = ()
        self._log: list[Event] = []  # As a spectator saw it.
        # By viewer: their own last move as they saw it, and where the log goes on after it.
        self._last: dict[int | None, tuple[tuple[Event, ...], int]] = dict.fromkeys(
            (None, *range(players)), ((), 0)
        )
        self._deal(starter)

    @property
    def scores(self) -> list[list[int]]:
        """The scores, for each finished round and seat."""
        return [list(scores) for scores in self._scores]

    @property
    def totals(self) -> list[int]:
        return list(self._totals)

    @property
    def winners(self) -> list[int]:
        """The winning seats, once the game is over."""
        return list(self._winners)

    def view(self, seat: int | None) -> View:
        """Return what this seat may know. `None` is a spectator."""
        try:
            own_move, since = self._last[seat]
        except (KeyError, TypeError):
            raise CaboError(f"The table has seats 0 to {self.players - 1}, not {seat!r}.") from None
        now = self._round
        layers, phase, hand = now.layers, now.phase, now.hand
        eyes = PUBLIC if seat is None else SEAT_0 + seat
        rows = layers[eyes]
        if phase == "look":
            legal = options.LOOK if seat in now.yet_to_look else ()
        elif seat != now.to_move or phase == "over":
            legal = ()
        elif phase == "turn":
            legal = options.for_turn(likeness(rows[seat]), now.discards != (), now.caller is None)
        elif phase == "drawn":
            legal = options.for_drawn(likeness(rows[seat]))
            if hand and (power := POWERS.get(hand[VALUE])):
                locked = self.rules.locked_seat(now.caller)
                legal += options.for_power(power, seat, layers[FACE_UP], locked)
        else:
            legal = options.PLACE
        return View(
            seat,
            phase,
            self.round,
            rows,
            layers[FACE_UP],
            layers[SEEN_BY],
            now.discards,
            len(now.deck),
            hand[eyes] if hand else None,
            self.to_move,
            now.starter,
            now.caller,
            now.turns,
            now.penalty_due,
            self.rules,
            self._scores,
            self._totals,
            self._reset_used,
            self._winners,
            own_move + tuple(self._log[since:]),
            legal,
        )

    def play(self, seat: int, move: str) -> None:
        """Make a move, or raise `IllegalMove` and change nothing."""
        try:
            made = parse(move)
        except TypeError:
            raise IllegalMove(f"a move is text such as 'draw', not {type(move).__name__}") from None
        now = self._round
        if made.phase != now.phase or seat is not now.to_move:
            seat = self._check_mover(seat, made)
        public, secret = MOVES[made.verb](now, seat, made)
        move = made.text
        event = Event(seat, move, public)
        log = self._log
        log.append(event)
        self._last[seat] = (Event(seat, move, public + secret) if secret else event,), len(log)
        if now.phase == "over":
            self._end_round()
        else:
            self.to_move = now.to_move
            if not now.deck and now.phase == "turn":
                self._reshuffle()

    def copy(self) -> "Game":
        """Return an independent game in the same position, with the same decks to come."""
        copy = Game.__new__(Game)
        copy.__dict__.update(self.__dict__)
        copy._round = self._round.copy()
        copy._decks = self._decks.copy()
        copy._log = self._log.copy()
        copy._last = self._last.copy()
        return copy

    __copy__ = copy

    @classmethod
    def from_view(
        cls,
        view: View,
        seed: Seed = None,
        *,
        rows: Guess | None = None,
        deck: Sequence[int] = (),
        drawn: int | None = None,
    ) -> "Game":
        """Build a full game that agrees with `view`, in which to try moves out.

        Unseen cards are dealt from `seed`, except those that you name: in `rows` (shaped as
        `view.rows`, with None for any card), at the top of the `deck`, or as the `drawn` card.
        """
        game = cls.__new__(cls)
        game.players, game.rules = len(view.rows), view.rules
        game.over, game.to_move = view.phase == "over", view.to_move
        game._key = shuffling_key(seed)
        game._decks = [()] * view.round
        game._first_starter = None
        game._fixed_reshuffles = game._reshuffles = ()
        game.round, game._scores, game._totals = view.round, view.scores, view.totals
        game._reset_used, game._winners = view.reset_used, view.winners
        game._round = guess_round(view, game._key, rows, deck, drawn)
        game._log = [without_secret(event) for event in view.events]
        game._last = dict.fromkeys((None, *range(game.players)), ((), 0))
        for since, event in enumerate(view.events, 1):
            if event.seat is not None:
                game._last[event.seat] = (event,), since
        return game

    def open_cards(self) -> tuple[tuple[tuple[int, ...], ...], int | None]:
        """Return the true rows and the card in hand. Use it to replay a record, never to play."""
        now = self._round
        return now.layers[VALUE], now.hand[VALUE] if now.hand else None

    def history(self) -> tuple[int, list[tuple[Deck, list[tuple[int, str]]]]]:
        """Return what a record is made of: the first starter, and each round's deck and moves."""
        if self._first_starter is None:
            raise CaboError("A game made from a view has no record: its past is a guess.")
        rounds: list[list[tuple[int, str]]] = [[]]
        for event in self._log:
            if event.seat is not None:
                rounds[-1].append((event.seat, event.move))
            elif event.move == ROUND_END:
                rounds.append([])
        return self._first_starter, list(zip(self._decks[: self.round], rounds))

    def reshuffles(self, number: int) -> tuple[Deck, ...]:
        """Return the decks that were made of that round's discards, for its record."""
        return tuple(deck for made_in, deck in self._reshuffles if made_in == number)

    def _check_mover(self, seat: int, move: Move) -> int:
        now = self._round
        if now.phase == "over":
            raise IllegalMove("the game is over")
        if isinstance(seat, bool) or seat not in range(self.players):
            raise IllegalMove(f"the table has seats 0 to {self.players - 1}, not {seat!r}")
        if now.phase == "look" and seat not in now.yet_to_look:
            raise IllegalMove(f"seat {seat} has looked already, and must wait for the others")
        if now.phase != "look" and seat != now.to_move:
            raise IllegalMove(f"it is the turn of seat {now.to_move}, not of seat {seat}")
        if move.phase != now.phase:
            allowed = ", ".join(NOTATION[now.phase])
            raise IllegalMove(f"phase {now.phase!r} has no {move.verb!r}; its moves are {allowed}")
        return int(seat)

    def _deal(self, starter: int) -> None:
        self.round = len(self._scores) + 1
        if self.round > len(self._decks):
            self._decks.append(shuffled(DECK, self._key, self.round))
        self._round = Round(self._decks[self.round - 1], self.players, starter, self.rules)
        self.to_move = starter

    def _reshuffle(self) -> None:
        cards, earlier = self._round.discards[:-1], len(self.reshuffles(self.round))
        fixed = self._fixed_reshuffles[self.round - 1 : self.round]
        if fixed and earlier < len(fixed[0]):
            deck = fixed[0][earlier]
            if sorted(deck) != sorted(cards):
                raise CaboError(
                    f"Reshuffle {earlier + 1} of round {self.round} must hold the discards but "
                    f"the top one: {' '.join(map(str, sorted(cards)))}."
                )
        else:
            deck = reshuffled(cards, self._key, self.round, earlier)
        self._reshuffles += ((self.round, deck),)
        self._round.renew_deck(deck)
        self._log.append(Event(None, RESHUFFLE, ()))

    def _end_round(self) -> None:
        now, rules = self._round, self.rules
        rows = now.layers[VALUE]
        scores, kamikaze = scoring.score_round(rows, now.caller, rules)
        self._scores += (scores,)
        self._totals = tuple(map(add, self._totals, scores))
        resets: tuple[int, ...] = ()
        if max(self._totals) >= rules.score_limit:
            resets = self._apply_resets()
            self.over = rules.ends(max(self._totals))
        self.over = self.over or self.round == rules.max_rounds
        self._log.append(Event(None, ROUND_END, (), rows, scores, now.caller, kamikaze, resets))
        if self.over:
            self._winners = scoring.winners(self._totals, scores)
            self.to_move = None
            now.turn_all_up()
        else:
            self._deal(scoring.next_starter(scores, now.starter))

    def _apply_resets(self) -> tuple[int, ...]:
        totals, used = list(self._totals), list(self._reset_used)
        resets = [s for s, total in enumerate(totals) if self.rules.resets(total) and not used[s]]
        for seat in resets:
            totals[seat], used[seat] = self.rules.reset_to, self.rules.reset_times == "once"
        self._totals, self._reset_used = tuple(totals), tuple(used)
        return tuple(resets)
