"""Moves, rounds and winners in words. People count slots from 1."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from cabo import POWERS, Event, Rules
from cabo.effects import is_miss, thrown_after_miss
from cabo.moves import Move, parse
from cabo.scoring import beats_caller, lowest_scorers
from cabo_net.phrase import Phrase, Words, _


def listed(items: Iterable[object]) -> Words:
    *most, last = [str(item) for item in items] or ["-"]
    return _("{most} and {last}").format(most=", ".join(most), last=last) if most else last


def slot_names(slots: Sequence[int]) -> Phrase:
    words = _("slot {numbers}") if len(slots) == 1 else _("slots {numbers}")
    return words.format(numbers=listed(slot + 1 for slot in sorted(slots)))


def power_name(value: int | None) -> Words:
    """Name a power in at most four cells, to fit on a card."""
    names = {"peek": _("peek"), "spy": _("spy"), "swap": _("swap")}
    return names.get(POWERS.get(value or 0, ""), "")


def event_words(event: Event, names: Sequence[str]) -> Phrase:
    """Tell an event. No card that then lies face down is named, so it may stay in the log."""
    move, card = parse(event.move), event.shown[0] if event.shown else None
    if (thrown := thrown_after_miss(event)) is not None:
        words, card = _("{name} shows {slots}: they do not match. The {card} is discarded."), thrown
    elif is_miss(event):
        words = _("{name} shows {slots}: they do not match.")
    elif move.is_exchange and len(move.slots) > 1:
        words = (
            _("{name} takes the discard for {slots} (each {card}). The row closes up.")
            if move.verb == "take"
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
        }[move.verb]
    return words.format(name=names[event.seat or 0], card=card, **_places(move, names))


def move_words(text: str, names: Sequence[str]) -> Phrase:
    """Word a move as advice."""
    move = parse(text)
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
    }[move.verb].format(**_places(move, names))


def as_typed(text: str) -> str:
    """Write a move as a person types it in plain text."""
    move = parse(text)
    theirs = [f"{ascii_uppercase[move.target[0]]}{move.target[1] + 1}"] if move.target else []
    return " ".join([move.verb, *(str(slot + 1) for slot in move.slots), *theirs])


def _places(move: Move, names: Sequence[str]) -> dict[str, Words]:
    places: dict[str, Words] = {"slots": slot_names(move.slots)} if move.slots else {}
    if move.target:
        other, slot = move.target
        places |= {"other": names[other], "theirs": slot_names([slot])}
    return places


def round_words(
    end: Event, rules: Rules, names: Sequence[str], you: int | None = None
) -> list[Phrase]:
    """Explain why the round was scored as it was, to the player in seat `you` or to anybody."""
    sums = [sum(row) for row in end.rows or ()]
    lowest = () if end.kamikaze is not None else lowest_scorers(sums, end.caller, rules)
    lines = [_ending_words(end, rules, names, you, bool(lowest))]
    if list(lowest) == [you]:
        lines.append(_("Your row is the lowest, so you score 0."))
    elif lowest:
        zero = _("The lowest row scores 0: {names}.")
        lines.append(zero.format(names=listed(names[seat] for seat in lowest)))
    for seat in end.resets:
        reset = _("{name} reaches {limit}, and falls back to {total}.")
        if seat == you:
            reset = _("You reach {limit}, and fall back to {total}.")
        lines.append(reset.format(name=names[seat], limit=rules.score_limit, total=rules.reset_to))
    return lines + [_("That works only once.")] * bool(end.resets and rules.reset_times == "once")


def _ending_words(
    end: Event, rules: Rules, names: Sequence[str], you: int | None, has_lowest: bool
) -> Phrase:
    sums, caller = [sum(row) for row in end.rows or ()], end.caller
    if end.kamikaze is not None:
        words = _("Kamikaze! {name} holds 12, 12, 13, 13 and scores 0. All others score {points}.")
        if end.kamikaze == you:
            words = _("Kamikaze! You hold 12, 12, 13, 13 and score 0. All others score {points}.")
        return words.format(name=names[end.kamikaze], points=rules.kamikaze_penalty)
    if caller is None and has_lowest:
        return _("The round ran out with no call.")
    if caller is None:
        return _("The round ran out with no call, so everybody scores their row.")
    if (rival := beats_caller(sums, caller, rules)) is None:
        words = _("{name} called with {sum}, and nobody is lower: that scores 0.")
        if caller == you:
            words = _("You called with {sum}, and nobody is lower: you score 0.")
        return words.format(name=names[caller], sum=sums[caller])
    words = _("{name} called with {sum}, but {other} has {low}: that costs {penalty} more.")
    if caller == you:
        words = _("You called with {sum}, but {other} has {low}: that costs you {penalty} more.")
    elif rival == you:
        words = _("{name} called with {sum}, but you have {low}: that costs {name} {penalty} more.")
    facts = {"sum": sums[caller], "low": sums[rival], "penalty": rules.call_penalty}
    return words.format(name=names[caller], other=names[rival], **facts)


def winner_words(winners: Sequence[int], names: Sequence[str], you: int | None = None) -> Phrase:
    if you in winners:
        words = _("You share the win with {names}!") if winners[1:] else _("You win!")
    else:
        words = _("{names} wins!") if len(winners) == 1 else _("{names} share the win!")
    return words.format(names=listed(names[seat] for seat in winners if seat != you))
