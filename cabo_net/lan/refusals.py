"""Why a host said no, in words."""

from cabo.text import plain
from cabo_net.messages import PROTOCOL, Refused
from cabo_net.phrase import Phrase, TranslatedError, _


class WrongCode(TranslatedError):
    """The player may try another."""


class TryLater(TranslatedError):
    """The host does not answer or is busy, which may pass."""

    def __init__(self, phrase: Phrase, is_listening: bool = True) -> None:
        super().__init__(phrase)
        self.is_listening = is_listening


def refusal(refused: Refused) -> TranslatedError:
    reasons = {
        "code": _("Wrong code. Check it on the host's screen, and try again."),
        "link": _("This link does not work. Ask for the whole of today's link."),
        "token": _("That token is not valid. Ask the organiser for it, and add: --token TOKEN"),
        "no-token": _(
            "This league needs your token. Ask the organiser for it, and add: --token TOKEN"
        ),
        "guesses": _("Too many wrong codes were tried. Wait a minute, and try again."),
        "busy": _("The host is busy with other requests. Try again in a moment."),
        "full": _("The table is full. Ask the host to free a seat, or look on with --watch."),
        "under-way": _(
            "The game is already under way. Look on with --watch, or ask the host for a seat. "
            "If you had one, join with the same name as before."
        ),
        "watchers": _("The table has all the spectators that it can take. Try again later."),
        "removed": _("The host has given up your seat. Ask them before you join again."),
        "away": _("The game ended without you. Join again for the next one."),
        "closed": _("The host has closed the table."),
        "seat-in-use": _(
            "Your seat belongs to another Cabo that is still running on this machine. "
            "Quit that one, and join again."
        ),
        "key-lost": _(
            "The key to your seat was damaged, so the host does not know you. "
            "Ask them to give the seat to a newcomer, and join again."
        ),
        "gone": _(
            "The table no longer answers, so its game has probably ended. If not, join again, "
            "or host it yourself with: cabo host --take-over"
        ),
        "protocol": _(
            "The host speaks protocol version {theirs}, and this Cabo speaks {ours}. "
            "Install the same release on both machines."
        ).format(theirs=refused.protocol, ours=PROTOCOL),
    }
    if refused.reason.startswith("rule "):
        words = _("This table plays by a rule that this Cabo does not know: {rule}. Upgrade Cabo.")
        return TranslatedError(words.format(rule=plain(refused.reason.removeprefix("rule "))))
    kinds: dict[str, type[TranslatedError]] = {
        "code": WrongCode,
        "busy": TryLater,
        "guesses": TryLater,
    }
    return kinds.get(refused.reason, TranslatedError)(
        reasons.get(refused.reason, reasons["closed"])
    )
