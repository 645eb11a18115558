"""Setting up a table: a new one or a saved one, on this machine alone or on the LAN."""

import socket
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cabo import CaboError, Record
from cabo.text import clean_name, distinct_names, quoted
from cabo_bots.entry import Entry
from cabo_bots.player import require_loading
from cabo_bots.sandbox.limits import Limits
from cabo_net.host.host import Host, Invitation, PhoneServer
from cabo_net.lan.ports import open_web_port
from cabo_net.saves.save import Save, remember, unfinished
from cabo_net.saves.setup import Defaults, Lan, Seat, Setup, Web

if TYPE_CHECKING:  # A game on one machine loads no network code.
    from cabo_net.lan.listener import Listener


FIRST_OPPONENT = "easy"


@dataclass(frozen=True)
class HostChoice:
    """The host's options. None keeps what a saved table had, or takes the default."""

    bind: str | None = None
    port: int | None = None
    code: str | None = None
    pace: float | None = None
    clock: float | None = None
    grace: float | None = None
    headless: bool = False
    web: bool = False
    web_port: int | None = None
    phone_server: PhoneServer | None = None
    """Without it, phones cannot be served."""
    public_url: str | None = None


def seats_for(people: Sequence[str], bots: Sequence[Entry], limits: Limits) -> list[Seat]:
    require_loading(bots, limits)
    names = distinct_names(map(clean_name, [*people, *(entry.name for entry in bots)]))
    return [
        *(Seat(name, local=True) for name in names[: len(people)]),
        *(
            Seat(name, "bot", local=True, bot=entry.source, params=entry.params)
            for name, entry in zip(names[len(people) :], bots)
        ),
    ]


def local_table(
    setup: Setup, seats: list[Seat], path: Path | None = None, limits: Limits | None = None
) -> Host:
    """Open a table on this machine alone, and deal. The screen paces the moves, not the host."""
    setup.seats, setup.size, setup.starts_when_full, setup.pace = seats, len(seats), True, 0
    return new_table(setup, path, None, limits)


def new_table(
    setup: Setup, path: Path | None, lan: HostChoice | None, limits: Limits | None = None
) -> Host:
    """Open a new table. A file that lies at `path` is moved to the host's `save.displaced`."""
    save = Save(path) if path else Save.in_home(setup.table[:8])
    return _open(setup, None, save, lan, limits)


def saved_table(
    save: Save, lan: HostChoice | None = None, limits: Limits | None = None, stays: bool = False
) -> Host:
    """Reopen a saved table. A player takes over from a lost host by reopening their copy."""
    setup, record = save.load()
    if (setup.kind == "local") != (lan is None):
        command = "play" if setup.kind == "local" else "host"
        raise CaboError(f"This game goes on with: cabo {command} --resume {quoted(save.path)}")
    if stays and not setup.stays:
        setup.stays = Defaults(setup.rules, setup.size, [], setup.assist, setup.clock)
    return _open(setup, record, save, lan, limits)


def staying_table(wanted: Setup, path: Path | None, lan: HostChoice, limits: Limits) -> Host:
    """Open a table that stays up. If the same command had one before, that one goes on."""
    defaults = Defaults(wanted.rules, wanted.size, [*wanted.seats], wanted.assist, lan.clock)
    if not (save := _save_that_stays(path, lan)):
        wanted.stays = defaults
        return new_table(wanted, path, lan, limits)
    setup, record = save.load()
    setup.stays = defaults
    same_ports = replace(lan, port=lan.port or None, web_port=lan.web_port or None, clock=None)
    return _open(setup, record, save, same_ports, limits)


def _save_that_stays(path: Path | None, lan: HostChoice) -> Save | None:
    """Find the save at `path`, or else the newest of a table that stays at this address."""
    for save in [Save(path)] if path else unfinished("lan"):
        is_readable = save.can_resume and (path or save.kind())
        if is_readable and (setup := save.setup()).stays and (path or _is_at(setup, lan)):
            return save
    return None


def _is_at(setup: Setup, choice: HostChoice) -> bool:
    """Return whether a saved table has the public address, or the ports, that were chosen."""
    web, port = setup.web or Web(0), setup.lan and setup.lan.port
    if choice.public_url and web.public_url:
        return choice.public_url == web.public_url or choice.web_port == web.port
    return choice.web_port in (None, 0, web.port) and choice.port in (None, 0, port)


def _open(
    setup: Setup, record: Record | None, save: Save, lan: HostChoice | None, limits: Limits | None
) -> Host:
    is_new = not setup.life and setup.kind != "copy"
    with ExitStack() as undo:
        save.hold()
        undo.callback(save.release)
        listener = _listen(setup, lan, is_new) if lan else None
        if listener:
            undo.callback(listener.close)
        web_port = _open_web_port(setup, lan) if lan else None
        if web_port:
            undo.enter_context(web_port)
            setup.web = setup.web or Web(0)
            setup.web.port = web_port.getsockname()[1]
            if lan and lan.public_url is not None:
                setup.web.public_url = lan.public_url
        try:
            if is_new:
                save.clear()
            host = Host(setup, record, save, limits)
        except OSError as error:
            raise save.failure(error) from None
        undo.pop_all()
    remember(save, *filter(None, [save.displaced]))
    if listener and lan:
        from cabo_net.host.lan import LanTransport

        people = setup.hosts
        name = people[0].name if people else clean_name(socket.gethostname())
        assert setup.lan
        host.add(LanTransport(listener, host.table, name), has_sockets=True)
        host.invitation = Invitation(listener.addresses, setup.lan.code)
        host.phone_server, host.tunnel_end = lan.phone_server, listener.adopt
        if web_port:
            host.serve_phones(web_port)
    return host


def _open_web_port(setup: Setup, choice: HostChoice) -> socket.socket | None:
    """Open the phones' port. A resumed table takes its old one, so that they find it again."""
    assert setup.lan
    is_wanted = choice.web or choice.web_port is not None or choice.public_url or setup.web
    if not (choice.phone_server and is_wanted):
        return None
    port = setup.web.port if setup.web and choice.web_port is None else choice.web_port
    return open_web_port(setup.lan.bind, port, setup.lan.port)


def _listen(setup: Setup, choice: HostChoice, is_new: bool) -> "Listener":
    from cabo_net.lan.key_exchange import new_code, new_secret_key
    from cabo_net.lan.listener import Listener
    from cabo_net.lan.tickets import Ticket

    old = setup.lan
    bind = choice.bind or (old.bind if old else None)
    listener = Listener(bind, old.port if old and choice.port is None else choice.port)
    lan = setup.lan = old or Lan(new_secret_key(), new_code(), None, 0)
    lan.bind, lan.port = listener.bind, listener.port
    lan.code = lan.code if choice.code is None else choice.code
    setup.kind = "lan"
    for setting in ("pace", "clock", "grace"):
        if (chosen := getattr(choice, setting)) is not None:
            setattr(setup, setting, chosen)
    for seat in setup.people_here if choice.headless else ():
        seat.local = False  # They can join from another terminal, with their ticket.
    # Unless a guest runs the table, nobody is there to start a game.
    setup.starts_when_full = (setup.starts_when_full or choice.headless) and not setup.stays
    setup.onlooker = None if choice.headless else setup.onlooker
    for seat in setup.hosts if is_new else ():
        ticket = Ticket(setup.table, seat.name)  # To get the seat back if somebody else takes over.
        seat.key = ticket.key
        ticket.release()
    return listener
