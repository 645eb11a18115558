"""Past games and players' records in words."""

import re
from collections.abc import Sequence

from cabo_bots.builtin import BUILT_INS
from cabo_net.phrase import Words, _, joined
from cabo_net.saves.history import PastGame, PlayerRecord
from cabo_net.words.sheet import Sheet

NO_GAMES = _("No game has been played to its end yet.")


def is_built_in(name: str) -> bool:
    """Return whether a name is a built-in's, allowing for the number that a second one gets."""
    return re.sub(r" \d$", "", name) in BUILT_INS


def people_of(players: Sequence[PlayerRecord]) -> list[PlayerRecord]:
    return [player for player in players if not is_built_in(player.name)] or list(players)


def records_sheet(players: Sequence[PlayerRecord]) -> Sheet:
    head = [_("Name"), _("Games"), _("Wins"), _("Calls"), _("Calls won"), _("Mean round")]
    rows = [
        [p.name, *map(str, (p.games, p.wins, p.calls, p.calls_won)), f"{p.mean_round_score:.1f}"]
        for p in players
    ]
    return Sheet(head, rows)


def opponents_sheet(player: PlayerRecord) -> Sheet:
    met = sorted(player.against.items(), key=lambda each: -each[1].games)
    rows = [[name, *map(str, (m.games, m.wins, m.losses))] for name, m in met]
    title = _("{name} against").format(name=player.name)
    return Sheet([title, _("Games"), _("Wins"), _("Losses")], rows)


def game_line(game: PastGame) -> Words:
    ranked = sorted(zip(game.players, game.totals), key=lambda p: (p[0] not in game.winners, p[1]))
    totals: list[Words] = []
    for name, total in ranked:
        note = _("(stand-in)") if name in game.stood_in_for else ""
        totals.append(joined(" ", ["★" if name in game.winners else "", name, str(total), note]))
    return joined("  ", [f"{game.date:%Y-%m-%d %H:%M}", joined(", ", totals)])


def way_to_replay(listed: int, games: int) -> Words:
    words = _("Games listed: {listed} of {games}. The menu of `cabo` replays each of them.")
    return words.format(listed=listed, games=games)
