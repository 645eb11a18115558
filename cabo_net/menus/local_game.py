"""Setting up a game on this machine."""

from cabo.rules import MAX_PLAYERS
from cabo.text import MAX_NAME, matching_key
from cabo_bots.builtin import BUILT_INS
from cabo_bots.entry import find_bot
from cabo_bots.sandbox.limits import Limits
from cabo_net.host.opening import local_table, seats_for
from cabo_net.menus.front_end import FrontEnd
from cabo_net.menus.house_rules import choose_rules
from cabo_net.phrase import Words, _, labelled
from cabo_net.saves.history import PastGame, past_games
from cabo_net.saves.setup import Setup
from cabo_net.viewer.host import HostViewer
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.rules import rules_name
from cabo_net.words.table import assist_words, bot_choices

RECENT_GAMES, WINS_TO_MOVE_UP = 5, 3


def deal(people: list[str], bots: list[str], setup: Setup) -> Viewer:
    seats = seats_for(people, [find_bot(bot) for bot in bots], Limits())
    return HostViewer(local_table(setup, seats))


async def against_bots(front: FrontEnd) -> Viewer | None:
    chosen, levels = front.preferences, list(BUILT_INS)
    start = chosen.opponent
    advice: Words = ""
    wins = _recent_wins(await front.wait_for(past_games), chosen.name, start)
    if wins >= WINS_TO_MOVE_UP and start in levels[:-1]:
        start = levels[levels.index(start) + 1]
        words = _("You have beaten {bot} {wins} times lately. Try {next}!")
        advice = words.format(bot=chosen.opponent, wins=wins, next=start)
    if not (bot := await front.pick(_("Against whom?"), bot_choices(), start, advice)):
        return None
    counts = {str(count): f"{count} × {bot}" for count in range(1, MAX_PLAYERS)}
    if not (count := await front.pick(_("How many?"), counts, str(chosen.opponents))):
        return None
    chosen.opponent, chosen.opponents = bot, int(count)
    chosen.save()
    return deal([chosen.name], [bot] * int(count), Setup())


def _recent_wins(games: list[PastGame], name: str, bot: str) -> int:
    me = matching_key(name)
    met = [game for game in games if bot in game.players and me in map(matching_key, game.players)]
    met = [game for game in met if me not in map(matching_key, game.stood_in_for)]
    return sum(me in map(matching_key, game.winners) for game in met[:RECENT_GAMES])


async def with_anybody(front: FrontEnd) -> Viewer | None:
    people, bots, setup = [front.preferences.name], list[str](), Setup()
    answer: str | None = "bot"
    while True:
        seated = [*people, *bots]
        choices = {"start": _("Start the game")} if len(seated) > 1 else {}
        if len(seated) < MAX_PLAYERS:
            choices |= {"bot": _("Add a bot"), "person": _("Add a person at this keyboard")}
        if len(seated) > 1:
            choices["remove"] = _("Remove a player or a bot")
        choices["rules"] = labelled(_("Rules"), rules_name(setup.rules.name))
        choices["assist"] = assist_words(setup.assist)
        answer = await front.pick(_("At the table:"), choices, answer, ", ".join(seated))
        match answer:
            case "start":
                return deal(people, bots, setup)
            case "bot":
                bots += filter(None, [await front.pick(_("Add a bot"), bot_choices(), "easy")])
            case "person":
                people += filter(None, [await front.ask(_("Name"), limit=MAX_NAME)])
            case "remove":
                others = {str(number): name for number, name in enumerate(seated) if number}
                if number := int(await front.pick(choices[answer], others) or 0):
                    people.pop(number) if number < len(people) else bots.pop(number - len(people))
            case "rules":
                setup.rules = await choose_rules(front, setup.rules) or setup.rules
            case "assist":
                setup.assist = not setup.assist
            case _:
                return None
