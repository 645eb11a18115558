"""Plays a game's states out one scene at a time, for whoever holds the keyboard."""

from collections import deque
from typing import NamedTuple

from cabo import Event, View
from cabo_net.messages import State
from cabo_net.phrase import Words, _, labelled
from cabo_net.viewer.narration import log_of, talk_of
from cabo_net.viewer.scene import Scene, scenes
from cabo_net.words.game import winner_words
from cabo_net.words.rules import differences, rules_name

MAX_BACKLOG, MAX_LOG = 500, 100
KEY_ON_ITS_WAY, KEY_REPEAT = 0.7, 0.12
"""Seconds. Nobody has read two cards so soon, and nobody but a held key presses so often."""
LAP_SCENES = 16
"""About a lap of a full table. With more still to show, it hurries to catch up."""
SCORES_WEIGHT = 6
"""How long a spectator sees the end of a round, since nobody may be there to press a key."""


class Moment(NamedTuple):
    """A scene, with the state and the view that it was made from."""

    state: State
    view: View
    scene: Scene


class Stream:
    """The scenes of one seat that have not been shown yet."""

    def __init__(self, shared: bool) -> None:
        self.moments = deque[Moment](maxlen=MAX_BACKLOG)
        self.latest: State | None = None
        self.answered: tuple[int, int] | None = None
        self.asked = deque[View](maxlen=100)
        """The views that it moved from, which the coach reads."""
        self._shared = shared

    def add(self, state: State) -> bool:
        """Queue the scenes that lead to a state, and return whether there are any."""
        before, self.latest, view = self.latest, state, state.view
        steps = state.step - before.step if before and before.game == state.game else None
        if not view or steps == 0:
            return False
        # At a shared keyboard, the others watch the screen between one's own turns.
        remember = state.assist and (bool(view.options) or not self._shared)
        events = _last_moves(view.events, 1 if steps is None else steps)
        self.moments += [Moment(state, view, scene) for scene in scenes(view, events, remember)]
        return True

    @property
    def is_asked(self) -> bool:
        state = self.latest
        return bool(state and state.view and state.view.options) and not self.awaits_outcome

    @property
    def awaits_outcome(self) -> bool:
        """Whether this player's move is on its way to the host."""
        return self.latest is not None and self.answered == (self.latest.game, self.latest.number)


class Playback:
    """Which scene is shown now, and when the next is due."""

    def __init__(self, seats: int) -> None:
        self.streams = [Stream(shared=seats > 1) for _ in range(seats)]
        self.holder = 0
        self.moment: Moment | None = None
        self.log = deque[Words](maxlen=MAX_LOG)
        self.says_you = False
        """Whether the log speaks to its one player, and not of them."""
        self.waiting = False
        """For a key: the scene shows a secret, or the end of a round."""
        self._has_keyboard = seats == 1
        self._shown_at = self._key_at = 0.0

    @property
    def stream(self) -> Stream:
        return self.streams[self.holder]

    @property
    def is_up_to_date(self) -> bool:
        return bool(self.moment) and not self.waiting and not self.stream.moments

    @property
    def can_move(self) -> bool:
        return self.is_up_to_date and self._has_keyboard and self.stream.is_asked

    def due_in(self, now: float, pace: float) -> float | None:
        """Return the seconds until `advance` or a hand-over, or None if nothing is coming."""
        if self.waiting or not (self.stream.moments or self.next_holder() is not None):
            return None
        coming = self.stream.moments[0] if self.stream.moments else None
        is_own = coming and coming.view.seat is not None and coming.scene.mover == coming.view.seat
        if not self.moment or (is_own and coming and self._was_answered(coming.state)):
            return 0.0
        scene = self.moment.scene
        dwell = pace * (SCORES_WEIGHT if scene.scores else scene.weight)
        haste = max(1.0, len(self.stream.moments) / LAP_SCENES) ** 3
        return max(0.0, self._shown_at + dwell / haste - now)

    def advance(self, now: float) -> Scene:
        self.moment = self.stream.moments.popleft()
        scene, self._shown_at = self.moment.scene, now
        names, you = [seat.name for seat in self.moment.state.seats], self.moment.view.seat
        self.log += talk_of(scene, names, you, True) if self.says_you else log_of(scene, names)
        is_player = self.moment.view.seat is not None
        self.waiting = bool(scene.covered or (scene.scores and is_player))
        return scene

    def go_on(self, now: float) -> None:
        assert self.moment
        self.waiting = False
        if covered := self.moment.scene.covered:
            self.moment, self._shown_at = self.moment._replace(scene=covered), now
        else:
            self._shown_at = float("-inf")

    def is_meant_for_the_last_scene(self, now: float) -> bool:
        """Note a key at a scene that waits for one, and return whether it is early or held."""
        is_held, self._key_at = now - self._key_at < KEY_REPEAT, now
        return now - self._shown_at < KEY_ON_ITS_WAY * (3 if is_held else 1)

    def clear(self) -> None:
        self.moment, self.waiting = None, False
        self.stream.moments.clear()
        self.log.clear()

    def next_holder(self) -> int | None:
        """Return who must be handed the keyboard before play can go on."""
        if not self.moment or not self.is_up_to_date or self.can_move or self.stream.awaits_outcome:
            return None
        here = (self.moment.state.game, self.moment.state.step)
        for index, stream in enumerate(self.streams):
            state = stream.latest
            if state and stream.is_asked and (state.game, state.step) == here:
                return index
        return None

    def hand_over(self, index: int) -> None:
        """Pass the keyboard on. This player has already watched the others' public scenes."""
        self.holder, self._has_keyboard = index, True
        if self.stream.moments:
            moment = self.stream.moments.pop()
            self.moment = moment._replace(scene=moment.scene.covered or moment.scene)
            self.stream.moments.clear()

    def missed_in_lobby(self, dealt: State) -> list[Words]:
        """Tell somebody who sees a game dealt, but has not seen its lobby, what they missed."""
        if not dealt.view or (self.stream.latest and self.stream.latest.game == dealt.game):
            return []
        if not (last := self.stream.moments[-1] if self.stream.moments else self.moment):
            return [] if self.stream.latest else [differences(dealt.rules)]
        lines: list[Words] = []
        if last.view.winners and not self.is_up_to_date:
            lines.append(winner_words(last.view.winners, [seat.name for seat in last.state.seats]))
        if self.waiting:
            lines.append(_("The next game has begun."))
        if dealt.rules != last.state.rules:
            name = labelled(_("Rules"), rules_name(dealt.rules.name))
            lines.append(differences(dealt.rules) or name)
        return lines

    def _was_answered(self, state: State) -> bool:
        return self.stream.answered == (state.game, state.number - 1)


def _last_moves(events: tuple[Event, ...], count: int) -> tuple[Event, ...]:
    moves = [index for index, event in enumerate(events) if event.seat is not None]
    return events[moves[-count] :] if 0 < count <= len(moves) else events
