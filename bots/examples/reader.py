"""A bot that prices every move in points and reads the other rows, as docs/bots.md builds it."""

from collections import Counter

import cabo

MARGIN = 0.0  # How far ahead we must seem, to call.
LAST_TURN = 0.5  # The share of its highest card that a row sheds after our call.
KNOWING = 3.5  # What it is worth to know one more of our own cards.
PAIR = 0.9  # The share of a matched card that counts as gone, since both can leave together.
SPYING = 1.0
PATIENCE = 1.5  # A draw keeps its card secret, and may have a power.
HURTING = 0.7  # Their loss in a swap, against our gain.
GIFT = 0.5  # Of what our discard saves the next player.
SHORTER = 3.0  # A row with one card fewer.
CONFUSING = 2.5  # Taking a card that its owner knows.

ceilings = {}  # By seat: it kept each card that it knows, rather than one as low as this.


def listen(view):
    for event in view.events:
        verb = event.move.split()[0]
        if verb == "round-end":
            ceilings.clear()
        elif verb in ("discard", "replace", "take") and len(event.move.split()) < 3:
            old = ceilings.get(event.seat, 13)
            ceilings[event.seat] = min(old, max(event.shown[0], old - 4, 3))


def on_game_start(view):
    ceilings.clear()


def read_rows(view, unseen):
    """Every card's value, or for a hidden one the mean of those that it may be."""

    def worth(seat, slot):
        if view.rows[seat][slot] is not None:
            return view.rows[seat][slot]
        ceiling = ceilings.get(seat, 13) if seat in view.seen_by[seat][slot] else 13
        likely = [card for card in unseen if card <= ceiling] or [ceiling]
        return sum(likely) / len(likely)

    return [[worth(seat, slot) for slot in range(len(row))] for seat, row in enumerate(view.rows)]


def burden(cards, future):
    """A row's points, less what its pairs promise."""
    known = [card for card in cards if isinstance(card, int)]
    return sum(cards) - future * PAIR * (sum(known) - sum(set(known)))


def gain(view, rows, move, card):
    """The points that a move with this card in hand is worth."""
    verb, *numbers = move.split()
    numbers, mine = list(map(int, numbers)), rows[view.seat]
    future = view.caller is None  # In the last turn, only points count.
    following = rows[(view.seat + 1) % len(rows)]

    def after(leaving, arriving):
        row = [each for slot, each in enumerate(mine) if slot not in leaving] + [arriving]
        learnt = isinstance(arriving, int) - isinstance(mine[leaving[0]], int)
        promise = KNOWING * learnt + SHORTER * (len(leaving) - 1)
        return burden(mine, future) - burden(row, future) + future * promise

    thrown = mine[numbers[0]] if verb in ("take", "replace") else card
    points = -future * GIFT * max(0, max(following) - thrown - 2)
    if verb in ("take", "replace"):
        points += after(numbers, card)
    elif verb == "swap":
        theirs = rows[numbers[1]][numbers[2]]
        points += after(numbers[:1], theirs) + HURTING * (mine[numbers[0]] - theirs)
        points += future * CONFUSING * (numbers[1] in view.seen_by[numbers[1]][numbers[2]])
    elif verb == "peek":
        points += future * KNOWING * isinstance(mine[numbers[0]], float)
    elif verb == "spy":
        points += future * SPYING * isinstance(rows[numbers[0]][numbers[1]], float)
    return points


def act(view):
    listen(view)
    if view.phase not in ("turn", "drawn"):
        return view.options[0]
    seen = [*view.discards, view.drawn, *(card for row in view.rows for card in row)]
    unseen = list((Counter(cabo.DECK) - Counter(seen)).elements())
    rows = read_rows(view, unseen)
    if view.phase == "drawn":
        return max(view.options, key=lambda move: gain(view, rows, move, view.drawn))

    others = [sum(row) - LAST_TURN * max(row) for seat, row in enumerate(rows) if seat != view.seat]
    lead = min(others) - sum(rows[view.seat]) - view.rows[view.seat].count(None)
    if "cabo" in view.options and (lead >= MARGIN or view.turns > 60):
        return "cabo"
    takes = [move for move in view.options if move.startswith("take")]
    best = {
        card: max((gain(view, rows, move, card) for move in takes), default=0) for card in range(14)
    }
    drawing = sum(max(0, best[card]) for card in unseen) / len(unseen) + PATIENCE
    if takes and best[view.discards[-1]] > drawing:
        return max(takes, key=lambda move: gain(view, rows, move, view.discards[-1]))
    return "draw"
