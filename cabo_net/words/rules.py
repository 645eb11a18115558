"""The rules of one table, for its players. A new setting needs words in `SHEET` and `LINES`."""

from functools import lru_cache

from msgspec.structs import asdict

from cabo import Rules
from cabo.rules import PRESETS
from cabo_net.phrase import Phrase, Words, _, joined, labelled


class Sentence:
    """Part of the rules sheet. It holds under the settings given, and may quote any by its name."""

    def __init__(self, words: Phrase, **settings: object) -> None:
        self.words, self.settings = words, settings

    def under(self, rules: Rules) -> Words:
        """Describe the rule under these rules, or return nothing if it does not hold."""
        holds = all(
            getattr(rules, name) in (wanted if isinstance(wanted, range) else [wanted])
            for name, wanted in self.settings.items()
        )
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
        ),
        Sentence(_("A taken card stays face up."), taken_cards_stay_up=True),
        Sentence(_("A taken card goes face down."), taken_cards_stay_up=False),
    ],
    _("Exchange"): [
        Sentence(_("One new card replaces one of yours, or several of one value.")),
        Sentence(
            _("If they differ, they go back, and you keep the new card too."),
            failed_cards_stay_up=False,
            after_miss="keep",
        ),
        Sentence(
            _("If they differ, they stay in your row face up, and you keep the new card too."),
            failed_cards_stay_up=True,
            after_miss="keep",
        ),
        Sentence(
            _("If they differ, they go back, the new card is discarded and your turn is over."),
            failed_cards_stay_up=False,
            after_miss="discard",
        ),
        Sentence(
            _("If they differ, they stay face up, the new card is discarded and your turn ends."),
            failed_cards_stay_up=True,
            after_miss="discard",
        ),
        Sentence(
            _("Missing with three or more cards also costs a penalty card."),
            bad_miss="cards",
            after_miss="keep",
        ),
        Sentence(
            _("Showing three or more different values also costs a penalty card."),
            bad_miss="values",
            after_miss="keep",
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
        Sentence(_("The others get one more turn, then everybody scores their sum.")),
        Sentence(
            _("The caller scores 0 if nobody is lower, or else {call_penalty} extra."),
            caller_loses_ties=False,
        ),
        Sentence(
            _("The caller scores 0 if all others are higher, or else {call_penalty} extra."),
            caller_loses_ties=True,
        ),
        Sentence(_("If no caller scores 0, the lowest row does."), lowest_scores_zero=True),
        Sentence(_("Nobody may spy on the caller or swap with them."), caller_locked=True),
        Sentence(_("An empty deck ends the round too."), empty_deck="ends-round"),
        Sentence(_("An empty deck is refilled from the discards."), empty_deck="reshuffle"),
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
            reset_times="once",
        ),
        Sentence(
            _("Once per player, a total of {score_limit} or more falls back to {reset_to}."),
            reset_when="at-least",
            reset_times="once",
        ),
        Sentence(
            _("Every time, a total of exactly {score_limit} falls back to {reset_to}."),
            reset_when="exactly",
            reset_times="always",
        ),
        Sentence(
            _("Every time, a total of {score_limit} or more falls back to {reset_to}."),
            reset_when="at-least",
            reset_times="always",
        ),
        Sentence(
            _("The game ends when a total is over {score_limit}. The lowest total wins."),
            end_when="over",
        ),
        Sentence(
            _("The game ends when a total stays at {score_limit} or more. The lowest total wins."),
            end_when="at-least",
        ),
        Sentence(_("It ends after round {max_rounds} at the latest."), max_rounds=range(1, 1001)),
    ],
}

LINES: dict[str, Phrase | dict[object, Phrase]] = {
    "score_limit": _("Score limit"),
    "max_rounds": _("Rounds at most (0 for no limit)"),
    "call_penalty": _("Penalty for a failed call"),
    "taken_cards_stay_up": {
        True: _("A taken discard stays face up"),
        False: _("A taken discard goes face down"),
    },
    "after_miss": {
        "keep": _("After a miss, you keep the new card"),
        "discard": _("After a miss, the new card is discarded"),
    },
    "failed_cards_stay_up": {
        False: _("Missed cards go back as they lay"),
        True: _("Missed cards stay face up"),
    },
    "bad_miss": {
        "cards": _("A penalty card for a miss with 3 or more cards"),
        "values": _("A penalty card for a miss with 3 or more values"),
    },
    "empty_deck": {
        "ends-round": _("An empty deck ends the round"),
        "reshuffle": _("An empty deck is refilled from the discards"),
    },
    "lowest_scores_zero": {
        False: _("The lowest row scores 0 only if it called"),
        True: _("The lowest row scores 0 even without calling"),
    },
    "caller_loses_ties": {False: _("The caller wins a tie"), True: _("The caller loses a tie")},
    "caller_locked": {
        False: _("The caller's cards can be spied on and swapped"),
        True: _("The caller's cards are locked"),
    },
    "kamikaze_penalty": _("What a kamikaze costs the others"),
    "reset_times": {
        "once": _("A total can fall back once"),
        "always": _("A total can fall back every time"),
        "never": _("A total never falls back"),
    },
    "reset_when": {
        "exactly": _("Falling back takes exactly the limit"),
        "at-least": _("Falling back takes the limit or more"),
    },
    "reset_to": _("A total falls back to"),
    "end_when": {
        "over": _("The game ends above the limit"),
        "at-least": _("The game ends at the limit or above"),
    },
}
"""Each setting in one line: a label for a number, or a line for each of its values."""


@lru_cache(maxsize=8)
def rule_words(rules: Rules) -> list[tuple[Words, Words]]:
    """Describe the rules as headings with their text. Every page for a phone holds them."""
    return [
        (heading, joined(" ", (sentence.under(rules) for sentence in sentences)))
        for heading, sentences in SHEET.items()
    ]


def setting_line(rules: Rules, name: str) -> Phrase:
    words, value = LINES[name], getattr(rules, name)
    return words[value] if isinstance(words, dict) else labelled(words, value)


def differences(rules: Rules) -> Words:
    """Describe how the rules differ from `standard`, or return nothing if they do not."""
    return _changed_settings(_("Unlike the standard rules"), PRESETS["standard"], rules)


def change_words(before: Rules, rules: Rules) -> Words:
    """Tell a change of the rules: by a preset's name, or else setting by setting."""
    label, line = _("The rules have changed"), preset_lines().get(rules.name)
    if line and rules != before:
        return joined(". ", [label, line])
    return _changed_settings(label, before, rules)


def _changed_settings(label: Phrase, before: Rules, rules: Rules) -> Words:
    names = (name for name in LINES if getattr(rules, name) != getattr(before, name))
    told = {name: setting_line(rules, name) for name in names}
    if "max_rounds" in told and rules.max_rounds:  # Its label is for somebody who edits it.
        told["max_rounds"] = _("The game ends by round {number}").format(number=rules.max_rounds)
    lines = joined(" · ", told.values())
    return labelled(label, lines) if lines else ""


def rules_name(name: str) -> Phrase:
    names = {
        "standard": _("standard rules"),
        "second-chance": _("second-chance rules"),
        "first-edition": _("first-edition rules"),
    }
    return names.get(name, _("house rules"))


def preset_lines() -> dict[str, Words]:
    lines = {
        "standard": _("a miss adds cards, and exactly 100 falls to 50"),
        "second-chance": _("misses stay face up, and 100 or more falls to 50"),
        "first-edition": _("the 2010 box, where a miss only ends your turn"),
    }
    return {name: labelled(rules_name(name), lines[name]) for name in PRESETS}
