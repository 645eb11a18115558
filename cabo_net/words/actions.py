"""The labels of a host's actions, and of the answers that they ask for."""

from cabo_net.actions import ACTIONS, SHORT_GAMES
from cabo_net.messages import State
from cabo_net.phrase import Words, _, joined
from cabo_net.words.rules import preset_lines
from cabo_net.words.table import assist_words, bot_choices, clock_words, yes_or_no


def action_labels(state: State) -> dict[str, Words]:
    """Label every action. Some say how the table is set now."""
    return {
        "start": _("Start the game"),
        "rematch": _("Rematch"),
        "carry-on": _("Carry on"),
        "let-back": _("Let somebody back into their seat"),
        "add-bot": _("Add a bot"),
        "remove": _("Remove a player or a bot"),
        "pause": _("Pause"),
        "stand-in": _("Let a bot play for somebody"),
        "own-seat": _("I play too: {choice}").format(choice=yes_or_no(state.seat is not None)),
        "assist": assist_words(state.assist),
        "clock": clock_words(state.turn_seconds),
        "change-rules": _("Change the rules"),
        "free-seat": _("Give a seat to a newcomer"),
    }


def answer_labels(name: str, state: State) -> dict[str, Words]:
    """Label each answer that a menu offers for an action. There are none if it asks nothing."""
    action, players = ACTIONS[name], {seat.key.hex(): seat.name for seat in state.seats}
    if action.asks == "seconds":
        return {answer: clock_words(int(answer)) for answer in action.answers(state)}
    short = _("These rules, for at most {count} rounds")
    labels = {**bot_choices(), **preset_lines(), **players}
    labels |= {answer: short.format(count=count) for answer, count in SHORT_GAMES.items()}
    return {answer: labels[answer] for answer in action.answers(state)}


def typed_actions() -> Words:
    """List what a host can type in plain text."""
    asked = {"bot": _("BOT"), "player": _("NAME"), "seconds": _("SECONDS"), "rules": _("RULES")}
    uses = {a.word: asked.get(a.asks or "", "") for a in ACTIONS.values() if a.word}
    commands = joined(", ", (joined(" ", use) for use in uses.items()))
    return _("As the host: {commands}.").format(commands=commands)
