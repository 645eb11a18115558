"""Looking back: the players' records, past games, and games that were left."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cabo import CaboError, Record
from cabo.text import clean_name
from cabo_net.menus.front_end import FrontEnd
from cabo_net.phrase import Words, _, joined
from cabo_net.saves.history import PastGame, PlayerRecord, history
from cabo_net.saves.save import Save
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.words.history import NO_GAMES, game_line, opponents_sheet, people_of, records_sheet

GAMES_A_PAGE, LISTED_PEOPLE = 15, 8


async def browse_history(front: FrontEnd) -> None:
    past = await front.wait_for(history)
    people = people_of(past.players)
    choices: dict[str, Words] = {"file": _("Open a file")}
    if past.games:
        choices = {"games": _("Replay a game"), "opponents": _("Results by opponent"), **choices}
    sheet = records_sheet(people[:LISTED_PEOPLE]) if people else NO_GAMES
    answer: str | None = None
    while answer := await front.pick(_("History"), choices, answer, sheet, "wide"):
        if answer == "opponents":
            await _opponents(front, people)
        elif answer == "games":
            await _games(front, past.games)
        elif path := await front.ask(_("Open a file"), limit=1000):
            await front.replay(ReplayOptions(Record.read(Path(path).expanduser())))


async def choose_save(front: FrontEnd, title: Words, saves: list[Save]) -> Save | None:
    if len(saves) == 1:
        return saves[0]
    choices = {f"game {number}": _save_line(save) for number, save in enumerate(saves)}
    answer = await front.pick(title, choices, look="wide")
    return saves[list(choices).index(answer)] if answer else None


def _save_line(save: Save) -> Words:
    parts: list[Words] = [clean_name(save.path.name, 60)]
    with suppress(CaboError):
        setup, record = save.load()
        number = _("Round {number}").format(number=len(record.rounds)) if record else ""
        parts = [", ".join(map(clean_name, setup.names)), number if setup.is_dealt else _("Lobby")]
    return joined(" · ", [f"{datetime.fromtimestamp(save.changed):%Y-%m-%d %H:%M}", *parts])


async def _opponents(front: FrontEnd, people: list[PlayerRecord]) -> None:
    title, names = _("Results by opponent"), {f"/{each.name}": each.name for each in people}
    answer = next(iter(names)) if len(people) == 1 else await front.pick(title, names)
    if answer:
        await front.tell(title, opponents_sheet(people[list(names).index(answer)]))


async def _games(front: FrontEnd, games: list[PastGame]) -> None:
    page, older = games[:GAMES_A_PAGE], games[GAMES_A_PAGE:]
    choices = {game.file: game_line(game) for game in page}
    choices |= {"older": _("Older games")} if older else {}
    answer: str | None = None
    while answer := await front.pick(_("Replay a game"), choices, answer, look="wide"):
        if answer == "older":
            return await _games(front, older)
        await front.replay(ReplayOptions(Record.read(answer)))
    return None
