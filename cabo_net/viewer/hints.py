"""The coach's hint for the scene that is shown."""

from typing import NamedTuple

from cabo_net.phrase import Words
from cabo_net.viewer.playback import Playback


class Hint(NamedTuple):
    """The coach's words, and the move that they mean."""

    words: Words
    move: str


def hint_for(playback: Playback) -> Hint:
    from cabo_bots.coach.advice import hint
    from cabo_net.words.advice import hint_words

    assert playback.moment
    state, view, _scene = playback.moment
    advice = hint(view, playback.stream.asked)
    return Hint(hint_words(advice, view.rules, [seat.name for seat in state.seats]), advice.move)
