"""From a seat's views to its table, and between the table's moves and the notation."""

from cabo import Event, View
from cabo.moves import parse, write
from cabo_bots.ladder.expert import table as t
from cabo_bots.ladder.notes import this_round


class Watcher:
    """Replays each view's events on the last view's table, to keep the cards' stories."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._table: t.Table = []

    def follow(self, view: View) -> t.Table:
        if view != self._view:
            table = lay_table(view)
            if self._catch_up(view):
                for seat, row in enumerate(view.rows):
                    for index in range(t.place(seat, 0), t.place(seat, len(row))):
                        table[index] = table[index] & ~t.STORY | self._table[index] & t.STORY
            self._view, self._table = view, table
        return self._table.copy()

    def _catch_up(self, view: View) -> bool:
        """Whether the events lead from the last view to this one. They don't after a gap."""
        last, table = self._view, self._table
        if last is None or view.phase == "look":
            return False
        if (last.seat, last.scores, len(last.rows)) != (view.seat, view.scores, len(view.rows)):
            return False
        if not all(replay(table, event) for event in this_round(view)):
            return False
        sizes = table[t.SIZES : t.SIZES + len(view.rows)]
        return table[t.TURNS] == view.turns and sizes == list(map(len, view.rows))


def lay_table(view: View) -> t.Table:
    """The view as a table, with the stories that are usual at this point of a round."""
    rules, players = view.rules, len(view.rows)
    table = [0] * t.place(players, 0)
    table[t.PLAYERS], table[t.TURNS], table[t.DECK_SIZE] = players, view.turns, view.deck_size
    table[t.CALLER] = t.NONE if view.caller is None else view.caller
    table[t.HAND] = t.NONE
    if view.phase in ("drawn", "place") and view.to_move is not None:
        drawn = t.HIDDEN if view.drawn is None else view.drawn
        table[t.HAND] = drawn | t.eyes(view.to_move) | t.UNTOLD
    table[t.LIMIT], table[t.RESET_TO] = rules.score_limit, rules.reset_to
    table[t.RESET_EXACTLY] = int(rules.reset_when == "exactly")
    table[t.ENDS_AT] = rules.score_limit + (rules.end_when == "over")
    table[t.CALL_PENALTY], table[t.KAMIKAZE_PENALTY] = rules.call_penalty, rules.kamikaze_penalty
    table[t.PILE_SIZE] = len(view.discards)
    table[t.PILE : t.PILE + len(view.discards)] = view.discards
    laps = view.turns // players
    usual = max(4, 13 - 2 * laps) << t.THROWN_SHIFT | 13 << t.PASSED_SHIFT
    for seat, row in enumerate(view.rows):
        table[t.TOTALS + seat] = view.totals[seat]
        table[t.RESET_USED + seat] = int(view.reset_used[seat])
        table[t.SIZES + seat] = len(row)
        for slot, value in enumerate(row):
            seen_by = view.seen_by[seat][slot]
            card = (t.HIDDEN if value is None else value) | sum(map(t.eyes, seen_by))
            card |= t.FACE_UP * view.face_up[seat][slot]
            table[t.place(seat, slot)] = card | (usual if seat in seen_by else t.UNTOLD)
    return table


def replay(table: t.Table, event: Event) -> bool:
    """Play an event, unless it cannot follow from this table."""
    seat, shown = event.seat, event.shown
    assert seat is not None
    _, verb, numbers, phase = parse(event.move)
    if verb in ("spy", "swap") and numbers[-1] >= table[t.SIZES + numbers[-2]]:
        return False
    own_slots = {"spy": (), "swap": numbers[:1]}.get(verb, numbers)
    if any(slot >= table[t.SIZES + seat] for slot in own_slots):
        return False
    if phase != "place" and (phase == "drawn") != (table[t.HAND] != t.NONE):
        return False
    if verb == "look":
        for slot in numbers:
            table[t.place(seat, slot)] |= t.eyes(seat)
        return True
    if verb in ("take", "replace"):
        for slot, value in zip(numbers, shown):
            table[t.place(seat, slot)] = table[t.place(seat, slot)] & ~t.VALUE | value
    elif phase == "drawn":
        table[t.HAND] = table[t.HAND] & ~t.VALUE | shown[0]
    t.play(table, seat, read_move(event.move))
    return True


def read_move(text: str) -> int:
    _, verb, numbers, _ = parse(text)
    slot = numbers[0] if numbers and verb != "spy" else 0
    if verb in ("spy", "swap"):
        return t.pack(t.VERBS.index(verb), slot, t.place(*numbers[-2:]))
    return t.pack(t.VERBS.index(verb), slot, sum(1 << other for other in numbers[1:]))


def write_move(move: int) -> str:
    verb, slot, rest = t.unpack(move)
    numbers = [slot] if verb in (t.TAKE, t.REPLACE, t.PEEK, t.SWAP) else []
    if verb in (t.SPY, t.SWAP):
        numbers += divmod(rest - t.ROWS, t.ROW)
    else:
        numbers += [other for other in range(rest.bit_length()) if rest >> other & 1]
    return write(t.VERBS[verb], *numbers)
