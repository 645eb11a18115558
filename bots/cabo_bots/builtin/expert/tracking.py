"""From a seat's views to its flat round, and between that one's moves and the notation."""

from cabo import Event, View
from cabo.moves import parse, write
from cabo_bots.builtin.expert import flat as f
from cabo_bots.builtin.notes import this_round


class Tracker:
    """Replays each view's events on the last view's round, to keep the cards' stories."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._flat: f.Flat = []

    def follow(self, view: View) -> f.Flat:
        if view != self._view:
            flat = flatten(view)
            if self._catch_up(view):
                for seat, row in enumerate(view.rows):
                    for index in range(f.place(seat, 0), f.place(seat, len(row))):
                        flat[index] = flat[index] & ~f.STORY | self._flat[index] & f.STORY
            self._view, self._flat = view, flat
        return self._flat.copy()

    def _catch_up(self, view: View) -> bool:
        """Whether the events lead from the last view to this one. They don't after a gap."""
        last, flat = self._view, self._flat
        if last is None or view.phase == "look":
            return False
        if (last.seat, last.scores, len(last.rows)) != (view.seat, view.scores, len(view.rows)):
            return False
        if not all(replay(flat, event) for event in this_round(view)):
            return False
        sizes = flat[f.SIZES : f.SIZES + len(view.rows)]
        return flat[f.TURNS] == view.turns and sizes == list(map(len, view.rows))


def flatten(view: View) -> f.Flat:
    """The view as a flat round, with the stories that are usual at this point of a round."""
    rules, players = view.rules, len(view.rows)
    flat = [0] * f.place(players, 0)
    flat[f.PLAYERS], flat[f.TURNS], flat[f.DECK_SIZE] = players, view.turns, view.deck_size
    flat[f.CALLER] = f.NONE if view.caller is None else view.caller
    flat[f.HAND] = f.NONE
    if view.phase in ("drawn", "place") and view.to_move is not None:
        drawn = f.HIDDEN if view.drawn is None else view.drawn
        is_penalty = view.drawn is None and view.seat == view.to_move
        flat[f.HAND] = drawn | (0 if is_penalty else f.seen_bit(view.to_move)) | f.UNTOLD
    flat[f.PENALTY_DUE] = int(view.penalty_due)
    flat[f.MISSED_STAY_UP] = int(rules.failed_cards_stay_up)
    flat[f.BAD_MISS_BY_VALUES] = int(rules.bad_miss == "values")
    flat[f.TAKEN_GO_DOWN] = int(not rules.taken_cards_stay_up)
    flat[f.MISS_DISCARDS] = int(rules.after_miss == "discard")
    flat[f.RESHUFFLES] = int(rules.empty_deck == "reshuffle")
    flat[f.LOWEST_SCORES_ZERO] = int(rules.lowest_scores_zero)
    flat[f.RESETS_AGAIN] = int(rules.reset_times == "always")
    flat[f.CALLER_LOSES_TIES] = int(rules.caller_loses_ties)
    flat[f.CALLER_LOCKED] = int(rules.caller_locked)
    flat[f.ROUNDS_LEFT] = max(0, rules.max_rounds - len(view.scores))
    flat[f.LIMIT], flat[f.RESET_TO] = rules.score_limit, rules.reset_to
    flat[f.RESET_EXACTLY] = int(rules.reset_when == "exactly")
    flat[f.ENDS_AT] = rules.score_limit + (rules.end_when == "over")
    flat[f.CALL_PENALTY], flat[f.KAMIKAZE_PENALTY] = rules.call_penalty, rules.kamikaze_penalty
    flat[f.PILE_SIZE] = len(view.discards)
    flat[f.PILE : f.PILE + len(view.discards)] = view.discards
    laps = view.turns // players
    usual = max(4, 13 - 2 * laps) << f.THROWN_SHIFT | 13 << f.PASSED_SHIFT
    for seat, row in enumerate(view.rows):
        flat[f.TOTALS + seat] = view.totals[seat]
        flat[f.RESET_USED + seat] = int(view.reset_used[seat])
        flat[f.SIZES + seat] = len(row)
        for slot, value in enumerate(row):
            seen_by = view.seen_by[seat][slot]
            card = (f.HIDDEN if value is None else value) | sum(map(f.seen_bit, seen_by))
            card |= f.FACE_UP if view.face_up[seat][slot] else 0
            flat[f.place(seat, slot)] = card | (usual if seat in seen_by else f.UNTOLD)
    return flat


def replay(flat: f.Flat, event: Event) -> bool:
    """Play an event, unless it cannot follow from this round."""
    seat, shown = event.seat, event.shown
    assert seat is not None
    move = parse(event.move)
    if any(slot >= flat[f.SIZES + owner] for owner, slot in move.places(seat)):
        return False
    if (move.phase in ("drawn", "place")) != (flat[f.HAND] != f.NONE):
        return False
    if move.verb == "look":
        for slot in move.slots:
            flat[f.place(seat, slot)] |= f.seen_bit(seat)
        return True
    if move.is_exchange:
        for slot, value in zip(move.slots, shown):
            flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
    elif move.phase == "drawn":
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | shown[0]
    f.play(flat, seat, read_move(event.move))
    return True


def read_move(text: str) -> int:
    move = parse(text)
    slot, *others = move.slots or (0,)
    rest = f.place(*move.target) if move.target else sum(1 << other for other in others)
    return f.pack(f.VERBS.index(move.verb), slot, rest)


def write_move(move: int) -> str:
    verb, slot, rest = f.unpack(move)
    numbers = [slot] if verb in (f.TAKE, f.REPLACE, f.PEEK, f.SWAP) else []
    if verb in (f.SPY, f.SWAP):
        numbers += divmod(rest - f.ROWS, f.ROW)
    else:
        numbers += [other for other in range(rest.bit_length()) if rest >> other & 1]
    return write(f.VERBS[verb], *numbers)
