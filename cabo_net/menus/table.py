"""All that a person can do in the lobby and at the table besides moving."""

from cabo import Rules
from cabo.rules import MIN_PLAYERS
from cabo_net.actions import ACTIONS, actions_in
from cabo_net.menus.front_end import FrontEnd, Outcome
from cabo_net.menus.house_rules import choose_rules
from cabo_net.menus.settings import edit_settings
from cabo_net.messages import MAX_CHAT, State
from cabo_net.phrase import TranslatedError, Words, _, joined
from cabo_net.viewer.narration import scoresheet
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.actions import action_labels, answer_labels
from cabo_net.words.game import winner_words
from cabo_net.words.table import chat_line, tally_words

RECENT_ROUNDS, RECENT_CHAT = 8, 12


def menu_of(viewer: Viewer) -> dict[str, Words]:
    if not viewer.is_at_game:
        return {
            **viewer.offered("sit", *actions_in("lobby"), "phones", "renew-link"),
            "rules": _("Rules"),
            **viewer.offered("chat", "review"),
            "leave": _("Leave"),
        }
    return {
        "close": _("Back to the game"),
        "scores": _("Scores"),
        "rules": _("Rules"),
        **viewer.offered("sit", "chat", *actions_in("playing")),
        **viewer.offered("invitation", "phones", "renew-link", "take-over", "new-host"),
        "settings": _("Settings"),
        "leave": _("Leave"),
    }


async def perform(front: FrontEnd, viewer: Viewer, action: str | None) -> Outcome | None:
    """Carry out a menu choice, and return an outcome if this person is done with the table."""
    state, table, moment = viewer.latest_state, viewer.shown_state, viewer.playback.moment
    match action:
        case "leave":
            question, cost = _("Leave the table?"), viewer.leave_warning()
            return (
                "left" if viewer.stage == "result" or await front.confirms(question, cost) else None
            )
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
            choices = viewer.offered("lobby", "rematch", "review") | {"leave": _("Leave")}
            sheet = scoresheet(moment.view, viewer.names, RECENT_ROUNDS)
            title = joined(" ", ["★", winner_words(moment.view.winners, viewer.names), "★"])
            sheet = sheet._replace(note=tally_words(state))
            answer = await front.choose(title, choices, body=sheet, look="result")
            if outcome := await perform(front, viewer, answer):
                return outcome
            is_back = answer == "review" and viewer.stage == "result"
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
        case "start" if state and len(state.seats) < MIN_PLAYERS:
            await front.tell(_("Start the game"), _("Wait for another player, or add a bot."))
        case str() if action in ACTIONS and state:
            subject, now = await _ask_subject(front, action, state), viewer.latest_state
            if subject is not None and now and state.authority and not now.authority:
                lost = _("{name} runs the table now, so nothing was changed.")
                await front.tell(action_labels(now)[action], lost.format(name=now.leader))
            elif subject is not None:
                viewer.do(action, subject)
        case "phones" | "renew-link" | "invitation":
            await _invite(front, viewer, action)
        case "lobby":
            viewer.do(action)
    return None


async def _chat(front: FrontEnd, viewer: Viewer) -> None:
    viewer.chat.read()
    said = "\n".join(map(chat_line, list(viewer.chat.lines)[-RECENT_CHAT:]))
    if text := await front.ask(_("Chat"), said, limit=MAX_CHAT):
        viewer.do("chat", text)


async def _ask_subject(front: FrontEnd, action: str, state: State) -> str | Rules | None:
    """Ask what a host's action needs to know. Return None if the person backs out."""
    if not (asks := ACTIONS[action].asks):
        return ""
    if asks == "rules":
        return await choose_rules(front, state.rules)
    start = f"{state.turn_seconds or 0:g}" if asks == "seconds" else "medium"
    return await front.pick(action_labels(state)[action], answer_labels(action, state), start)


async def _invite(front: FrontEnd, viewer: Viewer, action: str) -> None:
    """Show the address and the code, after serving phones or making them a new link."""
    try:
        viewer.do(action)
    except TranslatedError as error:
        await front.tell(_("Phones"), error.phrase)
    if action == "invitation" or (viewer.link() and viewer.is_at_game):
        await front.show_invitation(viewer)
