"""What a browser is sent: a whole page each time, in its own language. page.js only draws it."""

from typing import Any, get_args

from cabo_net.actions import ACTIONS
from cabo_net.browser.picture import picture_of, table_words
from cabo_net.phone.viewer import PhoneViewer
from cabo_net.phrase import Words, _, joined
from cabo_net.viewer.narration import note_of, round_heading
from cabo_net.viewer.replay import WELL_PLAYED, Remark
from cabo_net.viewer.scene import Pile, pointing_at
from cabo_net.words.actions import answer_labels
from cabo_net.words.catalogues import CODES, language_name
from cabo_net.words.language import Language
from cabo_net.words.link import UNENCRYPTED
from cabo_net.words.rules import differences, rule_words, rules_name
from cabo_net.words.table import lobby_notes, presence_words, seat_note, start_words, tally_words

Page = dict[str, Any]

TOO_OLD = _(
    "This browser is too old for Cabo. Update it, or use a phone with iOS 14, Chrome 87 or "
    "Firefox 84 or later."
)
LOG_LINES, CHAT_LINES = 20, 50


def labels(say: Language) -> Page:
    """Return the page's texts that do not change while the language stays."""
    fixed = {
        "name": _("Name"),
        "language": _("Language"),
        "join": _("Join the table"),
        "watch": _("Only watch"),
        "lobby": _("Lobby"),
        "rules": _("Rules"),
        "scores": _("Scores"),
        "chat": _("Chat"),
        "send": _("Send"),
        "menu": _("Menu"),
        "log": _("What happened"),
        "hint": _("Hint"),
        "close": _("Close"),
        "leave": _("Leave"),
        "yes": _("Yes"),
        "no": _("No"),
        "askLeave": _("Leave the table?"),
        "askCall": _("Call Cabo?"),
        "lost": _("The host does not answer. Waiting for it to come back."),
        "costOfClaim": _("Another phone asks for this seat. It would see that player's cards."),
        "learn": _("Learn to play"),
        "lesson": _("Lesson"),
        "sound": _("Sound"),
        "back": _("Back"),
        "next": _("Next"),
        "review": _("Ask the coach"),
        "coach": _("Coach"),
        "wellPlayed": WELL_PLAYED,
        "unencrypted": UNENCRYPTED,
    }
    return {
        "language": say.code,
        "languages": {code: language_name(code) for code in CODES},
        "labels": {key: say(label) for key, label in fixed.items()},
        "table": table_words(say),
    }


def join_page(say: Language, notice: Words = "") -> Page:
    return {"screen": "join", "notice": say(notice)}


def question_page(say: Language, name: str) -> Page:
    """Ask somebody who gives the name of a player who is away."""
    return join_page(say) | {
        "question": say(_("Are you {name}?").format(name=name)),
        "guide": say(_("Somebody of that name has a seat here, and is away.")),
    }


def claim_page(say: Language) -> Page:
    notice = _("Ask whoever runs the table to let you back in, from their menu.")
    return {"screen": "claiming", "notice": say(notice)}


def closed(say: Language, notice: Words) -> Page:
    return {"screen": "closed", "notice": say(notice)}


def page_of(phone: PhoneViewer, say: Language) -> Page | None:
    """Build a phone's page, or return None until there is something to show."""
    state, latest, is_shown = phone.shown_state, phone.latest_state, bool(phone.playback.moment)
    if not state or not latest or (state.view and not is_shown):
        return None
    common = {
        "seat": state.seat,
        "names": phone.names,
        "rulesName": say(rules_name(state.rules.name)),
        "rules": [[say(heading), say(text)] for heading, text in rule_words(state.rules)],
        "chat": [[said.name, said.text] for said in phone.chat.lines][-CHAT_LINES:],
        "log": [say(line) for line in list(phone.playback.log)[-LOG_LINES:]],
        "costOfLeaving": say(phone.leave_warning()),
        "tally": say(tally_words(latest)),
        "said": phone.said,
        "news": say(joined(" ", phone.news)),
        "claim": _claim(phone, say),
        "review": None
        if phone.review is None
        else [_remark(each, phone, say) for each in phone.review],
        "actions": [
            [name, say(label), [[k, say(v)] for k, v in answer_labels(name, latest).items()]]
            for name, label in phone.offered(*ACTIONS).items()
        ],
    }
    if is_shown:
        return common | _table(phone, say)
    return common | {
        "screen": "lobby",
        "size": state.size,
        "notes": [say(seat_note(state, seat)) for seat in range(len(state.seats))],
        "freeSeat": say(_("free seat")),
        "settings": say(joined(" · ", lobby_notes(state))),
        "differences": say(differences(state.rules)),
        "prompt": say(phone.pause_reason() or start_words(state)),
    }


def _table(phone: PhoneViewer, say: Language) -> Page:
    moment, state, situation = phone.playback.moment, phone.shown_state, phone.situation
    assert moment and state
    choice, scene = phone.choice if situation == "choosing" else None, moment.scene
    if phone.advice and state.seat is not None:
        scene = pointing_at(scene, phone.advice.move, state.seat)
    view, is_over = moment.view, situation == "over"
    mover = "" if scene.to_move is None else phone.names[scene.to_move]
    title = _("Waiting for {name}…").format(name=mover) if mover else phone.prompt()
    is_asked = phone.playback.stream.is_asked
    cost = _(
        "Everybody else gets one more turn. If your row is the lowest, you score 0. If not, you "
        "score your row and a penalty of {penalty}."
    )
    return {
        "screen": "table",
        "scene": phone.scene_number,
        "heading": say(round_heading(scene)),
        "picture": picture_of(scene, view.winners if is_over else ()),
        "notes": [say(presence_words(seat)) for seat in state.seats],
        "situation": situation,
        "question": phone.question,
        "title": say(_("Your turn.") if is_asked else title),
        "isAsked": is_asked,
        "prompt": say(phone.prompt()),
        "guide": say(phone.guide()),
        "news": say(joined(" ", [*phone.news, "" if scene.covered else note_of(scene)])),
        "told": say(
            joined(" ", [*list(phone.playback.log)[-1:], "" if scene.covered else note_of(scene)])
        ),
        "isMidTurn": bool(choice and (choice.is_half_made or view.phase in ("drawn", "place"))),
        "costOfCall": say(cost.format(penalty=scene.rules.call_penalty)),
        "buttons": [[button.action, say(button.label)] for button in phone.buttons()],
        "targets": choice.targets() if choice else [],
        "picked": choice.picked if choice else [],
        "piles": {pile: choice and choice.action_for(pile) for pile in get_args(Pile)},
        "mayHint": bool(phone.offered("hint")) and not phone.is_advice_new,
        "isAdvised": phone.is_advice_new,
        "clock": None if phone.pause_reason() or not state.clock else [state.serial, state.clock],
        "scores": view.scores,
    }


def _claim(phone: PhoneViewer, say: Language) -> list[str] | None:
    """Ask this player whether to let somebody back in: the question, and the seat's key."""
    state, question = phone.latest_state, _("Let {name} back in?")
    seat = next((each for each in state.seats if each.is_claimed), None) if state else None
    if not seat or not phone.offered("let-back"):
        return None
    return [say(question.format(name=seat.name)), seat.key.hex()]


def _remark(remark: Remark, phone: PhoneViewer, say: Language) -> Page:
    record, (played, better) = phone.record(), remark.words
    return {
        "picture": picture_of(remark.scene),
        "names": list(record.players) if record else [],
        "seat": phone.last_seat,
        "played": say(played),
        "better": say(better),
    }
