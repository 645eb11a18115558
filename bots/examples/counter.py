"""A bot that counts cards, as docs/bots.md builds it."""

from collections import Counter

import cabo


def unseen_average(view):
    """What an unknown card is worth: the mean of the cards that we have not seen."""
    seen = [*view.discards, view.drawn, *(card for row in view.rows for card in row)]
    unseen = Counter(cabo.DECK) - Counter(seen)
    return sum(unseen.elements()) / max(1, unseen.total())


def worst_set(row, average):
    """The slots that we most want to be rid of, and their points."""
    sets = [(average, [slot]) for slot, card in enumerate(row) if card is None]
    for value in set(row) - {None}:
        slots = [slot for slot, card in enumerate(row) if card == value]
        sets.append((value * len(slots), slots))
    points, slots = max(sets)
    return " ".join(map(str, slots)), points


def reach(view, power):
    """The other players' cards that we may use this power on: each one's place, and its value."""
    places = [tuple(map(int, move.split()[-2:])) for move in view.options if move.startswith(power)]
    return [((seat, slot), view.rows[seat][slot]) for seat, slot in places]


def act(view):
    if view.phase not in ("turn", "drawn"):
        return view.options[0]
    row, average = view.rows[view.seat], unseen_average(view)
    slots, points = worst_set(row, average)
    # The others keep low cards, so their unknown ones get lower as the round goes on.
    guess = max(2.5, average - view.turns / len(view.rows) / 2)

    if view.phase == "turn":
        sums = [sum(guess if card is None else card for card in each) for each in view.rows]
        mine = sums.pop(view.seat)
        if "cabo" in view.options and None not in row and mine + 3 <= min(sums):
            return "cabo"
        if "take 0" in view.options and view.discards[-1] < min(5, points - 1):
            return f"take {slots}"
        return "draw"

    swaps = [(guess if card is None else card, at) for at, card in reach(view, "swap")]
    if swaps and " " not in slots and min(swaps)[0] < points - 1:
        return "swap {} {} {}".format(slots, *min(swaps)[1])
    if None in row and f"peek {row.index(None)}" in view.options and " " not in slots:
        return f"peek {row.index(None)}"
    if view.drawn < points:
        return f"replace {slots}"
    if None in row and view.drawn in row and view.caller is None:
        return f"replace {row.index(None)}"  # A pair can go in one exchange later.
    unknown = [at for at, card in reach(view, "spy") if card is None]
    return "spy {} {}".format(*unknown[0]) if unknown else "discard"
