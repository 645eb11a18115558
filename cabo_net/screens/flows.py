"""The way from screen to screen at one table: finding it, its lobby, the game, a new host."""

import asyncio

from cabo import CaboError
from cabo_net.follow.lesson import Lesson
from cabo_net.follow.rule_words import found_words
from cabo_net.follow.sitting import Sitting
from cabo_net.i18n import _
from cabo_net.lan.addresses import Address, parse_address
from cabo_net.lan.refusals import WrongCode
from cabo_net.messages import Role
from cabo_net.screens.app import CaboApp
from cabo_net.screens.dialogs import Dialog, Question, picker
from cabo_net.screens.lobby import Lobby
from cabo_net.screens.settings import name_for_others
from cabo_net.screens.table import TableScreen
from cabo_net.table.opening import HostChoice, saved_table


async def sit(app: CaboApp, sitting: Sitting) -> str:
    """Returns how it ended."""
    app.sitting = sitting
    play = sitting.host and sitting.host.table.play
    if play and sitting.is_on_lan:
        await app.push_screen_wait(Dialog(_("Address and code"), sitting.invitation()))
    outcome = "started"
    if sitting.is_on_lan and not play:
        outcome = await app.push_screen_wait(Lobby(sitting))
    while outcome == "started":
        outcome = await app.push_screen_wait(TableScreen(sitting))
        if outcome in ("take-over", "new-host"):
            successor = await _successor(app, sitting, outcome)
            if successor:
                return await sit(app, successor)
            outcome = "started"
    await asyncio.to_thread(sitting.close)
    if outcome == "ended" and sitting.ended:
        raise sitting.ended
    return outcome


async def _successor(app: CaboApp, sitting: Sitting, way: str) -> Sitting | None:
    guest = sitting.guest
    assert guest
    successor: Sitting | None = None
    if way == "new-host":
        guest.lend_ticket()
        successor = await _find_table(app, guest.name, guest.role)
    elif guest.copy:
        try:
            successor = Sitting.hosting(saved_table(guest.copy, HostChoice()))
        except CaboError as error:
            await app.push_screen_wait(Dialog(_("Host from here"), str(error)))
    if successor:
        await asyncio.to_thread(sitting.close)
    return successor


async def join_table(app: CaboApp, role: Role, code: str | None = None) -> None:
    if sitting := await _find_table(app, await name_for_others(app), role, code):
        await sit(app, sitting)


async def _find_table(
    app: CaboApp, name: str, role: Role, code: str | None = None
) -> Sitting | None:
    """Until a table takes us, or the player gives up."""
    while True:
        try:
            address = await _choose_address(app)
            if not address:
                return None
            if sitting := await _knock(app, address, name, role, code):
                return sitting
        except CaboError as error:
            await app.push_screen_wait(Dialog(_("Cannot join"), str(error)))
            code = None


async def _choose_address(app: CaboApp) -> Address | None:
    from cabo_net.lan.discovery import search

    title = _("Join a table")
    answer: str | None = "again"
    by_hand = {"type": _("Type an address")}
    while answer == "again":
        searching = Dialog(title, _("Looking for tables on the network…"), by_hand)
        waiting = asyncio.get_running_loop().create_future()
        await app.push_screen(searching, waiting.set_result)
        found = asyncio.ensure_future(asyncio.to_thread(search, "table"))
        await asyncio.wait([waiting, found], return_when=asyncio.FIRST_COMPLETED)
        if waiting.done():
            answer = waiting.result()
            break
        await searching.dismiss()
        tables = {str(each.address): found_words(each) for each in found.result()}
        body = "" if tables else _("No table was found. Some networks hide them: type the address.")
        choices = tables | {"again": _("Look again")} | by_hand
        answer = await app.push_screen_wait(picker(title, choices, body=body, classes="wide"))
    if answer == "type":
        answer = await app.push_screen_wait(Question(title, _("Address")))
    return None if answer is None else parse_address(answer)


async def _knock(
    app: CaboApp, address: Address, name: str, role: Role, code: str | None
) -> Sitting | None:
    from cabo_net.lan.dial import CodeNeeded
    from cabo_net.table.joining import Guest

    try:
        return Sitting.visiting(await asyncio.to_thread(Guest, address, code, name, role))
    except (CodeNeeded, WrongCode) as error:
        advice = str(error) if code else _("The host's screen shows it.")
        code = await app.push_screen_wait(Question(_("Code"), advice))
        return await _knock(app, address, name, role, code) if code else None


async def learn(app: CaboApp) -> bool:
    """Whether the player wants a real game next."""
    if await sit(app, Lesson(app.preferences.name)) != "learnt":
        return False
    words = _(
        "Rounds go on until somebody's total passes 100, and the lowest total wins. "
        "During a game, ? shows the rules and h gives a hint."
    )
    choices = {"play": _("Play against a bot"), "back": _("Back")}
    return await app.push_screen_wait(Dialog(_("That is Cabo!"), words, choices)) == "play"
