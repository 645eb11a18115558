"""Learning by doing: one round on a fixed deck, against a tutor whose moves are fixed too."""

from queue import SimpleQueue

import msgspec

from cabo import Game
from cabo.deck import stacked
from cabo.moves import parse
from cabo_net.client.client import News
from cabo_net.messages import FromHere, Rejected, SeatInfo, State
from cabo_net.phrase import Phrase, Words, _, joined
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.game import as_typed
from cabo_net.words.language import Language

DECK = stacked(11, 5, 5, 9, 8, 1, 10, 6, 13, 2, 13, 7, 12, 9, 10, 11, 3, 4, 6)
_PASS = ("draw", "discard")


def steps() -> list[tuple[Phrase, str, tuple[str, ...]]]:
    """List the steps: what to say, the learner's move, and the tutor's moves after it."""
    draw = _("Your turn again. Draw a card.")
    return [
        (
            _(
                "Welcome to Cabo! The lowest row wins, but your cards lie face down. You may look "
                "at two of them, once. Pick slots 1 and 2."
            ),
            "look 0 1",
            ("look 2 3",),
        ),
        (_("Remember: 11 and 5. Most turns start by drawing from the deck. Draw."), "draw", ()),
        (
            _("A 2 is low, and your 11 is high. Exchange it for slot 1."),
            "replace 0",
            _PASS,
        ),
        (draw, "draw", ()),
        (
            _("A drawn 7 or 8 lets you peek at one of your own cards. Peek at slot 3."),
            "peek 2",
            _PASS,
        ),
        (_("Slots 2 and 3 are both 5s. That will be useful soon. Draw."), "draw", ()),
        (
            _("A drawn 9 or 10 lets you spy on another player. Spy on the tutor's slot 2."),
            "spy 1 1",
            _PASS,
        ),
        (draw, "draw", ()),
        (
            _(
                "A drawn 11 or 12 swaps two cards, unseen. Give your unknown slot 4 for the "
                "tutor's 1, in slot 2."
            ),
            "swap 3 1 1",
            _PASS,
        ),
        (
            _(
                "You may take the top discard instead of drawing, and one card can replace "
                "several of one value. Take the 3 for both 5s, in slots 2 and 3."
            ),
            "take 1 2",
            ("draw", "replace 0"),
        ),
        (
            _(
                "Your row is 2, 3 and 1: only 6. Call Cabo. The tutor gets one more turn. If "
                "nobody is lower you score 0; otherwise you pay 10 extra."
            ),
            "cabo",
            _PASS,
        ),
    ]


class Tutor:
    """Stands in for a host, and offers only the move that is being taught."""

    def __init__(self, name: str, say: Language) -> None:
        self.news = SimpleQueue[News | None]()
        self.taught, self._step, self._say = 0, 0, say
        self._game = Game(2, decks=[DECK], seed=0)
        self._seats = (SeatInfo(name, "person", b""), SeatInfo(say(_("Tutor")), "bot", b""))
        self._tell()

    def move(self, answered: State, move: str) -> None:
        _words, wanted, replies = steps()[self.taught]
        if sorted(parse(move).places(0)) != sorted(parse(wanted).places(0)):
            self.news.put(Rejected(answered.number, self._say(_("follow the lesson for now."))))
            return
        self.taught += 1
        for seat, each in ((0, move), *((1, reply) for reply in replies)):
            self._game.play(seat, each)
            self._step += 1
            self._tell()

    def send(self, message: FromHere) -> None:
        pass

    def close(self) -> None:
        self.news.put(None)

    def _tell(self) -> None:
        view = self._game.view(0)
        wanted = [move for _words, move, _replies in steps()[self.taught : self.taught + 1]]
        view = msgspec.structs.replace(view, options=tuple(wanted) if view.options else ())
        table = State(self._step, "", 0, self._seats, 2, view.rules, game=1, view=view)
        self.news.put(msgspec.structs.replace(table, step=self._step, number=self.taught))


class Lesson(Viewer):
    """A viewer whose host is the tutor."""

    def __init__(self, name: str, language: Language, is_typed: bool = False) -> None:
        super().__init__([Tutor(name, language)])
        self._is_typed = is_typed

    @property
    def is_finished(self) -> bool:
        moment = self.playback.moment
        return bool(moment and moment.scene.scores and not self.playback.waiting)

    def offers(self) -> dict[str, Words]:
        return {}

    def guide(self) -> Words:
        moment = self.playback.moment
        if not moment or not self.can_move:
            return ""
        words, move, _replies = steps()[moment.state.number]
        if self._is_typed:
            return joined(" ", [words, _("Type: {move}").format(move=as_typed(move))])
        return (
            words if moment.state.number else joined(" ", [words, _("Use the arrows and Enter.")])
        )
