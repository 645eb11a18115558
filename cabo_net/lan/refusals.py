"""Why a host said no, in words."""

from cabo import CaboError
from cabo_net.i18n import _
from cabo_net.messages import PROTOCOL, Refused


class WrongCode(CaboError):
    pass


def refusal(refused: Refused) -> CaboError:
    reasons = {
        "code": _("Wrong code. Check it on the host's screen, and try again."),
        "guesses": _("Too many wrong codes were tried. Wait a minute, and try again."),
        "busy": _("The host is busy with other requests. Try again in a moment."),
        "full": _("The table is full. Ask the host to free a seat, or look on with --watch."),
        "under-way": _(
            "The game is already under way. Look on with --watch, or ask the host for a seat. "
            "If you had one, join with the same name as before."
        ),
        "watchers": _("The table has all the spectators that it can take. Try again later."),
        "removed": _("The host has given up your seat. Ask them before you join again."),
        "closed": _("The host has closed the table."),
        "protocol": _(
            "The host speaks protocol version {theirs}, and this Cabo speaks {ours}. "
            "Install the same release on both machines."
        ).format(theirs=refused.protocol, ours=PROTOCOL),
    }
    kind = WrongCode if refused.reason == "code" else CaboError
    return kind(reasons.get(refused.reason, reasons["closed"]))
