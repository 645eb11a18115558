"""All that a person can do in the lobby and at the table besides moving."""

from cabo.rules import MIN_PLAYERS
from cabo_net.menus.front_end import FrontEnd, Outcome
from cabo_net.menus.house_rules import choose_rules
from cabo_net.menus.settings import edit_settings
from cabo_net.messages import MAX_CHAT
from cabo_net.phrase import TranslatedError, Words, _, joined
from cabo_net.viewer.narration import scoresheet
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.game import winner_words
from cabo_net.words.table import chat_line, tally_words

RECENT_ROUNDS, RECENT_CHAT = 8, 12


def menu_of(viewer: Viewer) -> dict[str, Words]:
    if not viewer.is_at_game:
        return {
            **viewer.labels("start", "carry-on", "add-bot", "remove", "phones", "renew-link"),
            **viewer.labels("sit", "own-seat", "assist", "clock", "change-rules"),
            "rules": _("Rules"),
            **viewer.labels("chat", "review"),
            "leave": _("Leave"),
        }
    return {
        "close": _("Back to the game"),
        "scores": _("Scores"),
        "rules": _("Rules"),
        **viewer.labels("sit", "chat", "carry-on", "pause", "stand-in", "clock", "free-seat"),
        **viewer.labels("invitation", "phones", "renew-link", "take-over", "new-host"),
        "settings": _("Settings"),
        "leave": _("Leave"),
    }


async def perform(front: FrontEnd, viewer: Viewer, action: str | None) -> Outcome | None:
    """Returns an outcome if this person is done with the table."""
    state, table, moment = viewer.state, viewer.table, viewer.playback.moment
    match action:
        case "leave":
            question, cost = _("Leave the table?"), viewer.leave_warning()
            return "left" if viewer.is_over or await front.confirms(question, cost) else None
        case "take-over":
            consequence = _(
                "This round is dealt again. The others join you with a new code. For a phone, "
                "use the menu: let phones join, and give its seat to a newcomer."
            )
            return "take-over" if await front.confirms(_("Host from here"), consequence) else None
        case "new-host" | "sit":
            return "sit" if action == "sit" else "new-host"
        case "menu":
            return await perform(front, viewer, await front.choose(_("Menu"), menu_of(viewer)))
        case "result" if moment and state:
            choices = viewer.labels("lobby", "rematch", "review") | {"leave": _("Leave")}
            sheet = scoresheet(moment.view, viewer.names, RECENT_ROUNDS)
            title = joined(" ", ["★", winner_words(moment.view.winners, viewer.names), "★"])
            sheet = sheet._replace(note=tally_words(state))
            answer = await front.choose(title, choices, body=sheet, look="result")
            if outcome := await perform(front, viewer, answer):
                return outcome
            is_back = answer == "review" and viewer.is_over
            return await perform(front, viewer, "result") if is_back else None
        case "scores" if moment and state:
            sheet = scoresheet(moment.view, viewer.names)
            await front.tell(_("Scores"), sheet._replace(note=tally_words(state)))
        case "rules" if table:
            await front.show_rules(table.rules)
        case "review" if record := viewer.record():
            await front.coach(record, viewer.last_seat)
        case "settings":
            await edit_settings(front)
        case "chat":
            await _chat(front, viewer)
        case "phones" if viewer.link():
            if await front.confirms(_("Stop serving phones?"), _("Each phone loses its seat.")):
                viewer.do(action)
        case "change-rules" if state:
            if rules := await choose_rules(front, state.rules):
                viewer.set_rules(rules)
        case "start" if state and len(state.seats) < MIN_PLAYERS:
            await front.tell(_("Start the game"), _("Wait for another player, or add a bot."))
        case str():
            await _command(front, viewer, action)
    return None


async def _chat(front: FrontEnd, viewer: Viewer) -> None:
    viewer.read_chat()
    said = "\n".join(map(chat_line, list(viewer.chat)[-RECENT_CHAT:]))
    if text := await front.ask(_("Chat"), said, limit=MAX_CHAT):
        viewer.do("chat", text)


async def _command(front: FrontEnd, viewer: Viewer, action: str) -> None:
    subject: str | None = ""
    if subjects := viewer.subjects(action):
        seconds = viewer.state and viewer.state.turn_seconds
        start = f"{seconds or 0:g}" if action == "clock" else "medium"
        subject = await front.pick(viewer.offers().get(action, ""), subjects, start)
    try:
        if subject is not None:
            viewer.do(action, subject)
    except TranslatedError as error:
        await front.tell(_("Phones"), error.phrase)
    is_new_link = action in ("phones", "renew-link") and viewer.link() and viewer.is_at_game
    if action == "invitation" or is_new_link:
        await front.show_invitation(viewer)
