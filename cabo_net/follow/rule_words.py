"""The rules of one table, for its players."""

from cabo import Rules
from cabo_net.i18n import _
from cabo_net.lan.discovery import Found


def rules_name(name: str) -> str:
    names = {"standard": _("standard rules"), "second-chance": _("second-chance rules")}
    return names.get(name, _("house rules"))


def found_words(found: Found) -> str:
    notice = found.notice
    table = [rules_name(notice.rules), _("free seats: {count}").format(count=notice.free_seats)]
    return " · ".join((notice.host, *table * (notice.purpose == "table"), str(found.address)))


def rule_words(rules: Rules) -> list[tuple[str, str]]:
    """Headings with their text."""
    miss = (
        _("If they differ, they stay in your row face up, and you keep the new card too.")
        if rules.failed_cards_stay_up
        else _("If they differ, they go back, and you keep the new card too.")
    )
    bad_miss = (
        _("Missing with three or more cards also costs a penalty card.")
        if rules.bad_miss == "cards"
        else _("Showing three or more different values also costs a penalty card.")
    )
    reset = (
        _("Once per player, a total of exactly {limit} falls back to {total}.")
        if rules.reset_when == "exactly"
        else _("Once per player, a total of {limit} or more falls back to {total}.")
    )
    end = (
        _("The game ends when a total is over {limit}. The lowest total wins.")
        if rules.end_when == "over"
        else _("The game ends when a total stays at {limit} or more. The lowest total wins.")
    )
    aim = _("End each round with the lowest sum. You see two of your four cards once: remember!")
    turn = _(
        "Draw a card, then discard it, use its power or exchange it. "
        "Or take the top discard and exchange it. Or call Cabo."
    )
    exchange = _("One new card replaces one of yours, or several of one value.")
    powers = _(
        "Only when drawn and discarded. 7, 8: peek at a card of yours. "
        "9, 10: spy on another's. 11, 12: swap one of yours for another's, unseen."
    )
    call = _(
        "The others get one more turn, then everybody scores their sum. The caller scores 0 if "
        "nobody is lower, or else {penalty} extra. An empty deck ends the round too."
    )
    kamikaze = _("A row of exactly 12, 12, 13, 13 scores 0, and all others score {points}.")
    numbers = {
        "limit": rules.score_limit,
        "total": rules.reset_to,
        "penalty": rules.call_penalty,
        "points": rules.kamikaze_penalty,
    }
    sections = [
        (_("Aim"), aim),
        (_("Turn"), turn),
        (_("Exchange"), f"{exchange} {miss} {bad_miss}"),
        (_("Powers"), powers),
        ("Cabo", call),
        ("Kamikaze", kamikaze),
        (_("The end"), f"{reset} {end}"),
    ]
    return [(heading, text.format(**numbers)) for heading, text in sections]
