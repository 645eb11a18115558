"""Events and moves in the player's language. People count slots from 1."""

from collections.abc import Iterable, Sequence

from cabo import POWERS, Event, View
from cabo.marks import is_miss
from cabo.moves import parse
from cabo_net.i18n import _, labelled
from cabo_net.messages import SeatInfo


def listed(items: Iterable[object]) -> str:
    *most, last = [str(item) for item in items] or ["-"]
    return _("{most} and {last}").format(most=", ".join(most), last=last) if most else last


def slot_names(slots: Sequence[int]) -> str:
    words = _("slot {numbers}") if len(slots) == 1 else _("slots {numbers}")
    return words.format(numbers=listed(slot + 1 for slot in slots))


def power_name(value: int | None) -> str:
    """At most four cells wide, to fit on a card."""
    names = {"peek": _("peek"), "spy": _("spy"), "swap": _("swap")}
    return names.get(POWERS.get(value or 0, ""), "")


def event_words(event: Event, names: Sequence[str]) -> str:
    """Holds no card that lies face down afterwards, so it may stay in the log."""
    _move, verb, numbers, _phase = parse(event.move)
    if is_miss(event):
        words = _("{name} shows {slots}: they do not match.")
    elif verb in ("take", "replace") and len(numbers) > 1:
        words = (
            _("{name} takes the discard for {slots} (each {card}). The row closes up.")
            if verb == "take"
            else _("{name} exchanges {slots} (each {card}) for the drawn card. The row closes up.")
        )
    else:
        words = {
            "look": _("{name} looks at {slots}."),
            "draw": _("{name} draws a card."),
            "take": _("{name} takes the discard into {slots}, and throws away the {card}."),
            "replace": _("{name} puts the drawn card in {slots}, and throws away the {card}."),
            "cabo": _("{name} calls Cabo! Everybody else has one more turn."),
            "discard": _("{name} discards the {card}."),
            "peek": _("{name} discards the {card} to peek at {slots}."),
            "spy": _("{name} discards the {card} to spy on {other}, {theirs}."),
            "swap": _("{name} discards the {card} to swap {slots} with {other}, {theirs}."),
            "left": _("{name} adds a card at the left end."),
            "right": _("{name} adds a card at the right end."),
        }[verb]
    card = event.shown[0] if event.shown else ""
    return words.format(name=names[event.seat or 0], card=card, **_places(verb, numbers, names))


def move_words(move: str, names: Sequence[str]) -> str:
    """A move as advice."""
    _move, verb, numbers, _phase = parse(move)
    return {
        "look": _("Look at {slots}."),
        "draw": _("Draw a card."),
        "take": _("Take the discard for {slots}."),
        "replace": _("Exchange {slots}."),
        "cabo": _("Call Cabo."),
        "discard": _("Discard the card."),
        "peek": _("Peek at {slots}."),
        "spy": _("Spy on {other}, {theirs}."),
        "swap": _("Swap {slots} with {other}, {theirs}."),
        "left": _("Add it at the left end."),
        "right": _("Add it at the right end."),
    }[verb].format(**_places(verb, numbers, names))


def _places(verb: str, numbers: tuple[int, ...], names: Sequence[str]) -> dict[str, str]:
    places = {}
    if verb in ("spy", "swap"):
        places = {"other": names[numbers[-2]], "theirs": slot_names(numbers[-1:])}
        numbers = numbers[:-2]
    return places | ({"slots": slot_names(numbers)} if numbers else {})


def round_words(end: Event, view: View, names: Sequence[str]) -> list[str]:
    """Why the round was scored as it was."""
    rules, sums, scores = view.rules, [sum(row) for row in end.rows or ()], end.scores or ()
    caller = end.caller
    if end.kamikaze is not None:
        words = _("Kamikaze! {name} holds 12, 12, 13, 13 and scores 0. All others score {points}.")
        first = words.format(name=names[end.kamikaze], points=rules.kamikaze_penalty)
    elif caller is None:
        first = _("The round ran out with no call, so everybody scores their row.")
    elif scores[caller] == 0:
        words = _("{name} called with {sum}, and nobody is lower: that scores 0.")
        first = words.format(name=names[caller], sum=sums[caller])
    else:
        words = _("{name} called with {sum}, but {other} has {low}: that costs {penalty} more.")
        first = words.format(
            name=names[caller],
            sum=sums[caller],
            other=names[sums.index(min(sums))],
            low=min(sums),
            penalty=rules.call_penalty,
        )
    reset = _("{name} reaches {limit}, and falls back to {total}. That works only once.")
    limits = {"limit": rules.score_limit, "total": rules.reset_to}
    return [first, *(reset.format(name=names[seat], **limits) for seat in end.resets)]


def winner_words(winners: Sequence[int], names: Sequence[str]) -> str:
    words = _("{names} wins!") if len(winners) == 1 else _("{names} share the win!")
    return words.format(names=listed(names[seat] for seat in winners))


def invitation_words(addresses: Sequence[object], code: str) -> str:
    """What a host tells the others."""
    code = code or _("none: anybody may join")
    where = labelled(_("Address"), "  ".join(map(str, addresses[:3])))
    return f"{where}\n{labelled(_('Code'), code)}"


def presence_words(seat: SeatInfo) -> str:
    """Short, to stand under a name."""
    if seat.stand_in:
        return _("a bot stands in")
    return {"here": "", "left": _("has left")}.get(seat.presence, _("connection lost"))


def presence_change(before: SeatInfo, seat: SeatInfo) -> str | None:
    if seat.key != before.key:
        words = _("{name} takes the seat of {other}.")
    elif (seat.presence, seat.stand_in) == (before.presence, before.stand_in):
        return None
    elif seat.stand_in:
        words = {
            "failed": _("The script of {name} has failed. A built-in bot plays on."),
            "idle": _("Time is up for {name}. A bot plays until they are back."),
            "vacant": _("The seat of {name} is free. A bot plays until somebody takes it."),
        }.get(seat.presence, _("A bot plays for {name} until they are back."))
    else:
        words = {"here": _("{name} is here."), "left": _("{name} has left the table.")}.get(
            seat.presence, _("{name} has lost the connection.")
        )
    return words.format(name=seat.name, other=before.name)
