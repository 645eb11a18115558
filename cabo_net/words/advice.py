"""The coach's advice in words."""

from collections.abc import Sequence
from typing import Any

from cabo import Rules
from cabo.moves import parse
from cabo_bots.coach.advice import Advice
from cabo_bots.coach.estimates import Figure
from cabo_bots.coach.reasons import Aside, Reason
from cabo_bots.coach.review import Mistake
from cabo_net.phrase import Phrase, Words, _, joined
from cabo_net.words.game import move_words, slot_names

_FIGURES = ("old", "new", "mine", "after", "theirs", "kept")
_ODDS = [
    (1, 20),
    (1, 10),
    (1, 5),
    (3, 10),
    (2, 5),
    (1, 2),
    (3, 5),
    (7, 10),
    (4, 5),
    (9, 10),
    (19, 20),
]

REASONS: dict[Reason, Phrase] = {
    "look": _("You know none of your cards, so any two will do. Remember them."),
    "place": _("Either end will do, and the right end keeps your other cards in their slots."),
    "call": _("You have {mine}, and {rival} has {theirs}: a call wins {odds}."),
    "call-anyway": _(
        "You have {mine}, and {rival} has {theirs}: a call wins only {odds}, but more turns "
        "would help the others more than you."
    ),
    "call-late": _(
        "You have {mine}, and a call wins only {odds}. But the round has gone on for so long that "
        "waiting will not change that."
    ),
    "call-reset": _(
        "You have {mine}. A call wins {odds}, and if it fails, the penalty takes your total to "
        "exactly {limit}: a reset to {reset}."
    ),
    "call-cheap": _(
        "You have {mine}, and a call wins only {odds}. But failing costs little: any total from "
        "{limit} up falls back to {reset}."
    ),
    "call-to-win": _(
        "You have {mine}, and a call wins only {odds}. But this round is likely to end the game, "
        "and you lead even with the penalty."
    ),
    "call-to-end": _(
        "You have {mine}, and a call wins only {odds}. But it is likely to end the game, and "
        "ending it now is your best chance to win it."
    ),
    "draw": _("Your highest card is the {old} in slot {slot}, and a draw is lower {odds}."),
    "draw-unknown": _("Slot {slot} is unknown, worth {old}, and a draw is lower {odds}."),
    "draw-free": _(
        "You have {mine}, and {rival} has {theirs}. Few cards would help, but a draw can be "
        "thrown away."
    ),
    "draw-reset": _(
        "You have {mine}, and a row of exactly {wanted} would reset your total to {reset}. "
        "A draw keeps that in reach."
    ),
    "set": _("Each of {slots} holds {old}, so this {new} replaces them all and saves {saved}."),
    "shorter": _(
        "This {new} replaces {slots}. Your row goes from {mine} to {after}, but fewer cards are "
        "quicker to bring down."
    ),
    "lower": _("Slot {slot} holds {old}. This {new} saves {saved}."),
    "unknown": _("Slot {slot} is unknown, worth {old}. This {new} saves {saved}."),
    "learn": _("Slot {slot} is unknown, worth {old}. With this {new} there, you know it."),
    "pair": _(
        "This {new} matches slot {slot}, so one card can replace every {new} later. For now, "
        "your row goes from {mine} to {after}."
    ),
    "discard": _("This {new} is no lower than your highest card, which is {old}, in slot {slot}."),
    "peek": _(
        "Slot {slot} is unknown, worth {old}. Once you know it, you can judge your row of {mine}."
    ),
    "spy": _(
        "You have {mine}, and {rival} has {theirs}. That card tells you whether to call or swap."
    ),
    "swap": _("You give {old} and get {new}, which saves {saved}. {rival}'s row rises as much."),
    "reset": _(
        "Your row is then {after}, which takes your total to exactly {limit}: a reset to {reset}."
    ),
    "toward-reset": _(
        "Your row goes from {mine} to {after}. A row of exactly {wanted} would reset your total "
        "to {reset}."
    ),
    "kamikaze": _(
        "Your row is then 12, 12, 13, 13: a kamikaze. You score 0, and the others {penalty}."
    ),
    "keep-kamikaze": _(
        "You hold 12, 12, 13, 13: a kamikaze. Throw the drawn card away, and you score 0, and "
        "the others {penalty}."
    ),
    "toward-kamikaze": _(
        "This {new} brings you nearer to 12, 12, 13, 13: a kamikaze, for which the others "
        "score {penalty}."
    ),
    "keep": _("Your row stays at {mine}."),
    "change": _("Your row goes from {mine} to {after}."),
}

ASIDES: dict[Aside, Phrase] = {
    "can-wait": _("Your {kept} can wait, since you know where it is."),
    "pair-made": _(
        "That gives you matching {kept}s, and one card can replace them together later."
    ),
    "pair-kept": _("You keep your {kept}s, since one lower card can replace them together later."),
    "kamikaze-near": _("Your high cards stay: you are one card from a kamikaze, 12, 12, 13, 13."),
    "reset-near": _(
        "A reset is in reach: a score of exactly {wanted} takes your total back to {reset}."
    ),
    "reset-above": _(
        "A reset is in reach: a score of {wanted} or more takes your total back to {reset}."
    ),
    "reset-kept": _(
        "A row of exactly {wanted} would reset your total to {reset}, but you have only one "
        "reset, and it can save more later."
    ),
    "reset-unsafe": _(
        "A row of exactly {wanted} would reset your total to {reset}, but it would have to last "
        "until the round ends. Meanwhile the others could improve, or spoil it with a swap."
    ),
    "reset-by-call": _(
        "With a row of {after} you can call next turn: if the call fails, the penalty takes your "
        "total to exactly {limit}, a reset to {reset}."
    ),
    "rival-reset": _("{other} would reset with a score of exactly {kept}, and this hinders that."),
    "rival-set": _("{other} could replace several {kept}s with one card, and this takes one away."),
    "rival-kamikaze": _("{other} is close to a kamikaze, and this spoils it."),
    "feeding": _("Throwing away {kept} instead would give {other} a card that they can use."),
    "confusing": _("{other} loses a card that they knew, for one that they do not."),
    "wins-game": _("This round may end the game, and this gives you a better chance to win it."),
    "saves-game": _("The game may end now with you behind, and this makes that less likely."),
    "call-fails": _("This makes it likelier that {other}'s call fails."),
    "leader": _("{other} is the one to beat in the totals, and this costs them more points."),
}


def hint_words(advice: Advice, rules: Rules, names: Sequence[str]) -> Words:
    if not advice.next_best:
        return advice_words(advice, rules, names)
    words = (
        _("Next best, at a cost of {points}: {move}")
        if round(advice.cost)
        else _("About as good: {move}")
    )
    other = words.format(points=_points(advice.cost), move=move_words(advice.next_best, names))
    return joined(" ", [advice_words(advice, rules, names), other])


def advice_words(advice: Advice, rules: Rules, names: Sequence[str]) -> Words:
    why, slots = advice.why, parse(advice.move).slots
    saved = round(why.old.value) * len(slots) - round(why.new.value)
    facts: dict[str, Any] = dict(
        **{key: _figure(getattr(why, key)) for key in _FIGURES},
        saved=_figure(Figure(saved, why.old.is_sure and why.new.is_sure)),
        slot=why.slot + 1,
        slots=slot_names(slots),
        rival=names[why.rival],
        wanted=why.wanted,
        other=names[why.other],
        odds=odds_words(why.chance or 0),
        limit=rules.score_limit,
        reset=rules.reset_to,
        penalty=rules.kamikaze_penalty,
    )
    sentences = [REASONS[why.reason], *([ASIDES[why.aside]] if why.aside else [])]
    return joined(" ", [move_words(advice.move, names), *(s.format(**facts) for s in sentences)])


def mistake_words(mistake: Mistake, rules: Rules, names: Sequence[str]) -> list[Words]:
    cost = _("Round {number}, move {step} cost {points}. Played: {move}").format(
        number=mistake.round,
        step=mistake.step + 1,
        points=_points(mistake.cost),
        move=move_words(mistake.played, names),
    )
    return [cost, _("Better: {advice}").format(advice=advice_words(mistake.advice, rules, names))]


def odds_words(chance: float) -> Phrase:
    times, tries = min(_ODDS, key=lambda odds: abs(odds[0] / odds[1] - chance))
    words = _("1 time in {tries}") if times == 1 else _("{times} times in {tries}")
    return words.format(times=times, tries=tries)


def _figure(figure: Figure) -> Words:
    value = round(figure.value)
    return str(value) if figure.is_sure else _("about {value}").format(value=value)


def _points(cost: float) -> Phrase:
    points = max(1, round(cost))
    return _("about 1 point") if points == 1 else _("about {points} points").format(points=points)
