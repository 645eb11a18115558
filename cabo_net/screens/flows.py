"""The way from screen to screen at one table: finding it, its lobby, the game, a new host."""

import asyncio

from cabo import CaboError
from cabo_net.lan.addresses import Address, parse_address
from cabo_net.lan.refusals import WrongCode
from cabo_net.messages import Role
from cabo_net.phrase import Words, _, error_words
from cabo_net.screens.app import CaboApp
from cabo_net.screens.dialogs import Dialog, Question, picker
from cabo_net.screens.lobby import Lobby
from cabo_net.screens.settings import name_for_others
from cabo_net.screens.sheets import invitation_dialog
from cabo_net.screens.table import TableScreen
from cabo_net.viewer.lesson import Lesson
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.table import found_words


async def sit(app: CaboApp, viewer: Viewer) -> str:
    """Returns how it ended."""
    app.viewer, outcome = viewer, "started"
    if viewer.begins_in_lobby:
        outcome = await app.push_screen_wait(Lobby(viewer))
    elif viewer.invitation():
        await app.push_screen_wait(invitation_dialog(viewer, app))
    while outcome == "started":
        outcome = await app.push_screen_wait(TableScreen(viewer))
        if outcome in ("take-over", "new-host"):
            successor = await _successor(app, viewer, outcome)
            if successor:
                return await sit(app, successor)
            outcome = "started"
    await asyncio.to_thread(viewer.close)
    if outcome == "ended" and viewer.ended:
        raise viewer.ended
    return outcome


async def _successor(app: CaboApp, viewer: Viewer, way: str) -> Viewer | None:
    from cabo_net.viewer.visiting import GuestViewer

    assert isinstance(viewer, GuestViewer)
    successor: Viewer | None = None
    if way == "new-host":
        viewer.lend_seat()
        successor = await _find_table(app, viewer.name, viewer.role)
    else:
        try:
            successor = viewer.take_over(app.hosting)
        except CaboError as error:
            await app.push_screen_wait(Dialog(_("Host from here"), error_words(error)))
    if successor:
        await asyncio.to_thread(viewer.close)
    return successor


async def join_table(app: CaboApp, role: Role, code: str | None = None) -> None:
    if viewer := await _find_table(app, await name_for_others(app), role, code):
        await sit(app, viewer)


async def _find_table(
    app: CaboApp, name: str, role: Role, code: str | None = None
) -> Viewer | None:
    """Until a table takes us, or the player gives up."""
    while True:
        try:
            address = await _choose_address(app)
            if not address:
                return None
            if viewer := await _knock(app, address, name, role, code):
                return viewer
        except CaboError as error:
            await app.push_screen_wait(Dialog(_("Cannot join"), error_words(error)))
            code = None


async def _choose_address(app: CaboApp) -> Address | None:
    from cabo_net.lan.discovery import search

    title = _("Join a table")
    answer: str | None = "again"
    by_hand: dict[str, Words] = {"type": _("Type an address")}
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
        body: Words = (
            "" if tables else _("No table was found. Some networks hide them: type the address.")
        )
        choices = {**tables, "again": _("Look again"), **by_hand}
        answer = await app.push_screen_wait(picker(title, choices, body=body, classes="wide"))
    if answer == "type":
        answer = await app.push_screen_wait(Question(title, _("Address")))
    return None if answer is None else parse_address(answer)


async def _knock(
    app: CaboApp, address: Address, name: str, role: Role, code: str | None
) -> Viewer | None:
    from cabo_net.lan.dial import CodeNeeded
    from cabo_net.viewer.visiting import GuestViewer

    try:
        return await asyncio.to_thread(GuestViewer, address, code, name, role)
    except (CodeNeeded, WrongCode) as error:
        advice = error.phrase if code else _("The host's screen shows it.")
        code = await app.push_screen_wait(Question(_("Code"), advice))
        return await _knock(app, address, name, role, code) if code else None


async def learn(app: CaboApp) -> bool:
    """Whether the player wants a real game next."""
    if await sit(app, Lesson(app.preferences.name, app.say)) != "learnt":
        return False
    words = _(
        "Rounds go on until somebody's total passes 100, and the lowest total wins. "
        "During a game, ? shows the rules and h gives a hint."
    )
    choices = {"play": _("Play against a bot"), "back": _("Back")}
    return await app.push_screen_wait(Dialog(_("That is Cabo!"), words, choices)) == "play"
