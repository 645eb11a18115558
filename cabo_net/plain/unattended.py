"""A host without a player, and a seat without a person."""

import os
import signal
import sys
from functools import partial
from time import monotonic

from cabo import CaboError, View, files
from cabo.text import clean_name, quoted
from cabo_bots.entry import Entry
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits
from cabo_net.client.bot_seat import BotSeat, Failed
from cabo_net.client.client import Contact, DuplicateHost, Mismatch, News
from cabo_net.client.guest import Guest
from cabo_net.host.host import Host
from cabo_net.lan.refusals import refusal
from cabo_net.messages import Refused, SeatInfo
from cabo_net.output import say, tell
from cabo_net.phrase import _
from cabo_net.plain.finding import reach
from cabo_net.words.game import winner_words
from cabo_net.words.language import Language
from cabo_net.words.link import link_words
from cabo_net.words.table import invitation_words, presence_change, warning_words

LINGER_SECONDS = 10
"""After the last move, for clients that have not heard of it yet."""


def run_host(host: Host, language: Language) -> None:
    """Serve with nobody at the keyboard: one game, or until Ctrl-C if the table stays up."""
    table, seats, duplicate_host = host.table, tuple[SeatInfo, ...](), ""
    assert host.invitation
    say(language(invitation_words(*host.invitation)))
    if host.link:
        print(language(link_words(host.link, with_code=sys.stdout.isatty())), flush=True)
    ended: float | None = None
    last_game = table.last_game
    if table.setup.stays:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        while not ended or not (table.all_have_heard or monotonic() - ended > LINGER_SECONDS):
            host.step()
            if table.attendance.infos != seats:
                _tell_changes(seats, table.attendance.infos, language)
                seats = table.attendance.infos
            while not host.bot_failures.empty():
                _warn(language, host.bot_failures.get())
            if table.save_error:
                way_on = "run the same command again."  # No game was dealt, so none is saved.
                if table.play and not table.setup.stays:
                    way_on = f"go on with: cabo host --resume {quoted(host.save.path)}"
                error = table.save_error
                raise CaboError(f"{host.save.failure(error)} {files.remedy(error)}, then {way_on}")
            if table.duplicate_host != duplicate_host and (duplicate_host := table.duplicate_host):
                _warn(language, DuplicateHost(duplicate_host))
            if not ended and table.stage == "over" and not table.setup.stays:
                ended = monotonic()
            if table.last_game is not last_game and (last_game := table.last_game):
                _say_result(last_game.replay().view(None), list(last_game.players), language)
    except KeyboardInterrupt:
        if not table.setup.stays:
            raise
        tell(language(_("The same command opens this table again, with the same link.")))
    finally:
        host.close()
    if table.play and not table.setup.stays:
        _say_result(table.play.view(None), table.setup.names, language)


def run_bot(
    entry: Entry,
    name: str | None,
    address: str | None,
    code: str | None,
    limits: Limits,
    language: Language,
) -> None:
    """Seat a bot at a table on the LAN, and play until the table closes."""
    with Player(entry, limits, int.from_bytes(os.urandom(8)), is_ranked=False) as player:
        player.load_or_refuse()
        guest = reach(
            "table",
            address,
            code,
            lambda at, code: Guest(at, code, clean_name(name or entry.name), "bot"),
            language,
        )
        seat, has_played = BotSeat(guest.connection, player, partial(_warn, language)), False
        try:
            while (last := seat.play_game(partial(_tell_news, language))) and last.view:
                _say_result(last.view, [each.name for each in last.seats], language)
                has_played = True
                if not last.goes_on:
                    break
                tell(language(_("The host starts the next game.")))
        finally:
            guest.close()
            if output := str(player.log).strip():
                tell(output)
    state = guest.connection.client.state
    if not has_played or (state and state.view and not state.is_over):
        raise refusal(guest.connection.refused or Refused("closed"))


def _tell_changes(
    before: tuple[SeatInfo, ...], after: tuple[SeatInfo, ...], language: Language
) -> None:
    if len(before) != len(after):
        tell(f"{language(_('At the table:'))} {', '.join(seat.name for seat in after) or '–'}")
    else:
        for line in filter(None, map(presence_change, before, after)):
            tell(language(line))


def _tell_news(language: Language, news: News) -> None:
    if isinstance(news, Contact):
        lost = _("The host does not answer. Waiting for it to come back.")
        tell(language(_("The host is back.") if news.restored else lost))
    elif isinstance(news, Mismatch | DuplicateHost):
        _warn(language, news)


def _warn(language: Language, warning: Mismatch | DuplicateHost | Failed) -> None:
    trace = warning.fault.trace if isinstance(warning, Failed) else ""
    tell(f"{language(warning_words(warning))}\n{trace}".strip())


def _say_result(view: View, names: list[str], language: Language) -> None:
    say(", ".join(f"{name} {total}" for name, total in zip(names, view.totals)))
    say(language(winner_words(view.winners, names)))
