"""The coach's advice in words."""

from collections.abc import Sequence

from cabo_bots.coach import Advice, Mistake, Reason
from cabo_net.phrase import Phrase, Words, _, joined
from cabo_net.words.game import move_words


def advice_words(advice: Advice, names: Sequence[str]) -> Words:
    return joined(" ", [move_words(advice.move, names), reasons()[advice.reason]])


def mistake_words(mistake: Mistake, names: Sequence[str]) -> list[Words]:
    cost = _("Round {number}, a loss of about {points}: {move}")
    return [
        cost.format(
            number=mistake.round,
            points=round(mistake.cost),
            move=move_words(mistake.played, names),
        ),
        _("Better: {advice}").format(advice=advice_words(mistake.advice, names)),
    ]


def reasons() -> dict[Reason, Phrase]:
    return {
        "look": _("Any two cards will do: remember them."),
        "place": _("Either end will do, and the right end keeps your other cards in their slots."),
        "call-lowest": _("Your row is probably the lowest."),
        "call-now": _("Calling is a risk, but playing on looks worse."),
        "draw": _("The deck promises more than the pile or a call."),
        "set": _("These cards match, so one card replaces them all."),
        "lower": _("The new card is lower than the one it replaces."),
        "unknown": _("You trade a card you have not seen for one you know."),
        "pair": _("The new card matches one of yours, so both can go in one exchange later."),
        "discard": _("Your row is better off without this card."),
        "peek": _("Knowing your own cards tells you what to exchange and when to call."),
        "spy": _("Knowing their card tells you what to swap for and when to call."),
        "swap-lower": _("You give a higher card than you get."),
        "swap-chance": _("Their card is likely to be lower than yours."),
        "reset": _("Your row then takes your total exactly to the limit, and it falls back."),
        "toward-reset": _(
            "This brings your row nearer to the sum that makes your total fall back."
        ),
        "kamikaze": _("Your row is then 12, 12, 13, 13: a kamikaze."),
        "toward-kamikaze": _("This brings you nearer to 12, 12, 13, 13: a kamikaze."),
        "long-run": _(
            "It may not lower your row now, but it gives the best chance to win the game."
        ),
    }
