"""The rules of one table, for its players. A new setting needs a sentence in `SHEET`."""

from msgspec.structs import asdict

from cabo import Rules
from cabo_net.phrase import Phrase, Words, _, joined


class Sentence:
    """Part of the rules sheet. It holds under the settings given, and may quote any by its name."""

    def __init__(self, words: Phrase, **settings: object) -> None:
        self.words, self.settings = words, settings

    def under(self, rules: Rules) -> Words:
        """Empty if it does not hold."""
        holds = all(getattr(rules, name) == value for name, value in self.settings.items())
        return self.words.format(**asdict(rules)) if holds else ""


SHEET: dict[Words, list[Sentence]] = {
    _("Aim"): [
        Sentence(
            _("End each round with the lowest sum. You see two of your four cards once: remember!")
        )
    ],
    _("Turn"): [
        Sentence(
            _(
                "Draw a card, then discard it, use its power or exchange it. "
                "Or take the top discard and exchange it. Or call Cabo."
            )
        )
    ],
    _("Exchange"): [
        Sentence(_("One new card replaces one of yours, or several of one value.")),
        Sentence(
            _("If they differ, they go back, and you keep the new card too."),
            failed_cards_stay_up=False,
        ),
        Sentence(
            _("If they differ, they stay in your row face up, and you keep the new card too."),
            failed_cards_stay_up=True,
        ),
        Sentence(
            _("Missing with three or more cards also costs a penalty card."), bad_miss="cards"
        ),
        Sentence(
            _("Showing three or more different values also costs a penalty card."),
            bad_miss="values",
        ),
    ],
    _("Powers"): [
        Sentence(
            _(
                "Only when drawn and discarded. 7, 8: peek at a card of yours. "
                "9, 10: spy on another's. 11, 12: swap one of yours for another's, unseen."
            )
        )
    ],
    "Cabo": [
        Sentence(
            _(
                "The others get one more turn, then everybody scores their sum. The caller scores "
                "0 if nobody is lower, or else {call_penalty} extra. An empty deck ends the round "
                "too."
            )
        )
    ],
    "Kamikaze": [
        Sentence(
            _("A row of exactly 12, 12, 13, 13 scores 0, and all others score {kamikaze_penalty}.")
        )
    ],
    _("The end"): [
        Sentence(
            _("Once per player, a total of exactly {score_limit} falls back to {reset_to}."),
            reset_when="exactly",
        ),
        Sentence(
            _("Once per player, a total of {score_limit} or more falls back to {reset_to}."),
            reset_when="at-least",
        ),
        Sentence(
            _("The game ends when a total is over {score_limit}. The lowest total wins."),
            end_when="over",
        ),
        Sentence(
            _("The game ends when a total stays at {score_limit} or more. The lowest total wins."),
            end_when="at-least",
        ),
    ],
}


def rule_words(rules: Rules) -> list[tuple[Words, Words]]:
    """Headings with their text."""
    return [
        (heading, joined(" ", (sentence.under(rules) for sentence in sentences)))
        for heading, sentences in SHEET.items()
    ]


def rules_name(name: str) -> Phrase:
    names = {"standard": _("standard rules"), "second-chance": _("second-chance rules")}
    return names.get(name, _("house rules"))
