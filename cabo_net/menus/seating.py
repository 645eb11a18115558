"""The way to a table and from it: finding it, its code, and a new host."""

from functools import partial

from cabo import CaboError
from cabo_net.lan.addresses import Address, parse_destination
from cabo_net.lan.refusals import WrongCode
from cabo_net.menus.front_end import FrontEnd, Outcome
from cabo_net.menus.settings import ask_name, name_for_others
from cabo_net.messages import Role
from cabo_net.phrase import Words, _, error_words
from cabo_net.viewer.viewer import Viewer
from cabo_net.web.links import Link
from cabo_net.words.table import found_words


async def sit(front: FrontEnd, viewer: Viewer) -> Outcome:
    front.viewer = viewer
    front.preferences.keep_name()
    while (outcome := await front.attend(viewer)) in ("take-over", "new-host", "sit"):
        if successor := await _successor(front, viewer, outcome):
            return await sit(front, successor)
    await front.wait_for(viewer.close)
    if outcome == "ended" and viewer.ended:
        raise viewer.ended
    return outcome


async def join_table(
    front: FrontEnd, role: Role, code: str | None = None, address: Address | Link | None = None
) -> None:
    """Join a table. If one that was named refuses, that is an error. Otherwise seek another."""
    await name_for_others(front)
    if address:
        viewer = await _join(front, address, front.preferences.name, role, code)
    else:
        viewer = await _find_table(front, role, code)
    if viewer:
        await sit(front, viewer)


async def _successor(front: FrontEnd, viewer: Viewer, way: Outcome) -> Viewer | None:
    from cabo_net.viewer.guest import GuestViewer

    assert isinstance(viewer, GuestViewer)
    successor: Viewer | None = None
    if way == "sit":
        await front.wait_for(viewer.close)  # First, or the player would be their own namesake.
        join = partial(GuestViewer, viewer.address, viewer.code, viewer.name)
        try:
            return await front.wait_for(partial(join, "person"))
        except CaboError as error:
            await front.tell(_("Cannot join"), error_words(error))
            return await front.wait_for(partial(join, "watcher"))
    if way == "new-host":
        viewer.release_seat()
        successor = await _find_table(front, viewer.role, name=viewer.name)
    else:
        try:
            successor = viewer.take_over(front.hosting)
        except CaboError as error:
            await front.tell(_("Host from here"), error_words(error))
    if successor:
        await front.wait_for(viewer.close)
    return successor


async def _find_table(
    front: FrontEnd, role: Role, code: str | None = None, name: str | None = None
) -> Viewer | None:
    """Offer tables until one takes us, or the player gives up."""
    while True:
        try:
            if not (address := await _choose_address(front)):
                return None
            if viewer := await _join(front, address, name or front.preferences.name, role, code):
                return viewer
        except CaboError as error:
            choices = {"close": _("Close"), "name": _("Try under another name")}
            code, why = None, error_words(error)
            if await front.choose(_("Cannot join"), choices, body=why) == "name":
                await ask_name(front)
                name = None


async def _choose_address(front: FrontEnd) -> Address | Link | None:
    from cabo_net.lan.discovery import search

    title, looking = _("Join a table"), _("Looking for tables on the network…")
    answer: str | None = "again"
    by_hand: dict[str, Words] = {"type": _("Type an address")}
    while answer == "again":
        found = await front.wait_or_choose(partial(search, "table"), title, looking, by_hand)
        if not isinstance(found, list):
            answer = found
            break
        tables = {str(each.address): found_words(each) for each in found}
        none = _("No table was found. Some networks hide them: type the address.")
        choices = {**tables, "again": _("Look again"), **by_hand}
        answer = await front.pick(title, choices, body="" if tables else none, look="wide")
    if answer == "type":
        answer = await front.ask(title, _("Address"), limit=500)
    return None if answer is None else parse_destination(answer)


async def _join(
    front: FrontEnd, address: Address | Link, name: str, role: Role, code: str | None
) -> Viewer | None:
    from cabo_net.lan.connecting import CodeNeeded
    from cabo_net.viewer.guest import GuestViewer

    try:
        return await front.wait_for(partial(GuestViewer, address, code, name, role))
    except (CodeNeeded, WrongCode) as error:
        advice = error.phrase if code else _("The host's screen shows it.")
        code = await front.ask(_("Code"), advice)
        return await _join(front, address, name, role, code) if code else None
