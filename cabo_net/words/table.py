"""What happens around a game: who is there, how to join, and what went wrong."""

from collections.abc import Sequence

from cabo.rules import MIN_PLAYERS
from cabo_net.client.bot_seat import Failed
from cabo_net.client.client import DuplicateHost, Mismatch
from cabo_net.lan.discovery import Found
from cabo_net.messages import Said, SeatInfo, State
from cabo_net.phrase import Phrase, Words, _, joined, labelled
from cabo_net.words.rules import rules_name


def invitation_words(addresses: Sequence[object], code: str) -> Words:
    """Write what a host tells the others, so that they can join."""
    where = labelled(_("Address"), "  ".join(map(str, addresses[:3])))
    return joined("\n", [where, labelled(_("Code"), code or _("none: anybody may join"))])


def found_words(found: Found) -> Words:
    notice = found.notice
    table = [rules_name(notice.rules), _("free seats: {count}").format(count=notice.free_seats)]
    details = table if notice.purpose == "table" else []
    return joined(" · ", [notice.host, *details, str(found.address)])


def warning_words(warning: Mismatch | DuplicateHost | Failed) -> Words:
    if isinstance(warning, Failed):
        return f"{warning.name} {warning.fault.what}."
    if isinstance(warning, Mismatch):
        words = _("Warning: the host's record of round {number} is not what you saw.")
        return words.format(number=warning.round)
    return _(
        "Warning: there are now two games. This one is also hosted at {address}. "
        "Agree on one, and close the other."
    ).format(address=warning.address)


def yes_or_no(answer: bool) -> Phrase:
    return _("Yes") if answer else _("No")


def assist_words(assist: bool) -> Phrase:
    return _("Known cards stay visible: {choice}").format(choice=yes_or_no(assist))


def clock_words(seconds: float | None) -> Phrase:
    limit = _("{seconds} s").format(seconds=f"{seconds:g}") if seconds else _("no limit")
    return labelled(_("Time for a turn"), limit)


def chat_line(said: Said) -> str:
    return f"<{said.name}> {said.text}"


def tally_words(state: State) -> Words:
    """Sum up the evening so far, with the most wins first."""
    words = _("{name} ({wins} of {games})")
    lines = sorted(state.tally, key=lambda line: (-line.wins, line.games))
    parts = [words.format(name=line.name, wins=line.wins, games=line.games) for line in lines]
    return labelled(_("Games won"), joined(", ", parts)) if parts else ""


def spectator_words(state: State) -> Words:
    return _("Spectators: {count}").format(count=state.watchers) if state.watchers else ""


def lobby_notes(state: State) -> list[Words]:
    """Describe how this table is set up."""
    notes: list[Words] = [
        rules_name(state.rules.name),
        assist_words(state.assist),
        clock_words(state.turn_seconds) if state.turn_seconds else "",
        spectator_words(state),
    ]
    return [note for note in notes if note]


def start_words(state: State) -> Words:
    """Say who or what starts the game."""
    if state.authority == "leader":
        is_alone = len(state.seats) < MIN_PLAYERS
        advice = _("Wait for another player, or add a bot.") if is_alone else ""
        return joined(" ", [_("You run the table."), advice])
    if state.leader:
        return _("{name} starts the game.").format(name=state.leader)
    if state.starts_when_full:
        return _("The game starts when the seats are full.")
    return _("The host starts the game.")


def seat_note(state: State, seat: int) -> Words:
    if seat == state.seat:
        return _("you")
    return _("bot") if state.seats[seat].role == "bot" else presence_words(state.seats[seat])


def bot_choices() -> dict[str, Words]:
    descriptions = {
        "random": _("plays at random"),
        "easy": _("a forgetful beginner"),
        "medium": _("sensible, with a human memory"),
        "hard": _("counts the cards"),
        "expert": _("the one to beat"),
    }
    return {name: joined("", [f"{name:8}", words]) for name, words in descriptions.items()}


def presence_words(seat: SeatInfo) -> Words:
    """Describe a player's presence, briefly enough to stand under a name."""
    if seat.stand_in:
        return _("a bot stands in")
    if seat.presence == "here":
        return ""
    return _("has left") if seat.presence == "left" else _("connection lost")


def presence_change(before: SeatInfo, seat: SeatInfo, has_clock: bool = True) -> Phrase | None:
    if seat.name != before.name:
        words = _("{name} takes the seat of {other}.")
    elif (seat.presence, seat.stand_in) == (before.presence, before.stand_in):
        return None
    elif seat.stand_in:
        words = {
            "failed": _("The script of {name} has failed. A built-in bot plays on."),
            "idle": _("Time is up for {name}. A bot plays until they are back."),
            "vacant": _("The seat of {name} is free. A bot plays until somebody takes it."),
        }.get(
            seat.presence if has_clock or seat.presence != "idle" else "",
            _("A bot plays for {name} until they are back."),
        )
    else:
        words = {"here": _("{name} is here."), "left": _("{name} has left the table.")}.get(
            seat.presence, _("{name} has lost the connection.")
        )
    return words.format(name=seat.name, other=before.name)


def stand_in_words(state: State) -> Phrase:
    """Tell a player why a bot plays for them."""
    if state.turn_seconds:
        return _("Your time ran out, and a bot plays for you.")
    return _("The host has let a bot play for you.")
