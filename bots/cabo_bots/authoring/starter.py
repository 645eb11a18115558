"""A Cabo bot. Try it with `cabo bot check FILE`, and measure it with `cabo match FILE easy`."""

import cabo

UNKNOWN = 6.5  # What a card that we have not seen is worth, on average.


def act(view: cabo.View) -> str:
    """Return one move. `print(view)` shows what the bot knows; `view.options` lists the moves."""
    assert view.seat is not None
    row = [UNKNOWN if card is None else card for card in view.rows[view.seat]]
    worst = row.index(max(row))

    if view.phase == "turn":
        if "cabo" in view.options and sum(row) <= 10:
            return "cabo"
        if view.discards and view.discards[-1] <= 3 and view.discards[-1] < row[worst]:
            return f"take {worst}"
        return "draw"

    if view.drawn is not None and view.phase == "drawn":
        return f"replace {worst}" if view.drawn < row[worst] else "discard"

    return view.options[0]
