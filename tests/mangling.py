"""Small random damage, for fuzzing what reads files and messages."""

import copy

ODDITIES = (
    None,
    True,
    -1,
    0,
    1,
    2,
    5,
    14,
    99,
    2**62,
    1.5,
    float("inf"),
    "",
    "over",
    "drawn",
    "[/]\x1b",
)
ODDITIES += ("swap 9 9 9", "spy 1 7", "take 0 1 2", "look 5 6", "round-end", [], [[]], [0] * 60, {})
SCRAPS = (
    b"",
    b"-1",
    b"null",
    b"\xff",
    b"\0",
    b"1e999",
    b"[",
    b"]",
    b"{",
    b'"',
    b"\n",
    b"=",
    b"9" * 30,
)


def mangled(value, rng):
    """Nested lists and maps, with one part replaced, dropped or repeated."""
    value = copy.deepcopy(value)
    slots = list(_slots(value))
    holder, key = rng.choice(slots)
    way = rng.random()
    if way < 0.15:
        del holder[key]
    elif way < 0.25 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        holder[key] = rng.choice(ODDITIES)
    return value


def scratched(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randint(0, 4)] = rng.choice((*SCRAPS, rng.randbytes(1)))
    return bytes(data)


def _slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])
