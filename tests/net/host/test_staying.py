"""A table that stays up: who runs it, and how it empties."""

from unittest.mock import AsyncMock, Mock

import pytest

from cabo import Rules
from cabo_net.host.attendance import LEADER_SECONDS
from cabo_net.host.table import Table
from cabo_net.menus.table import perform
from cabo_net.messages import Attention, Command, Hello, Leave
from cabo_net.saves.setup import Defaults, Seat
from net.host.room import ANA, BAO, CAM, Room


@pytest.fixture
def room():
    """Ana has come first, and has changed the rules and added a bot. Bao has come next."""
    defaults = Defaults(
        Rules(score_limit=30), 6, [Seat("hard", "bot", local=True, bot="hard")], False, None
    )
    room = Room(seats=[], stays=defaults)
    room.wait(1)
    room.say(ANA, Hello("Ana"))
    room.say(BAO, Hello("Bao"))
    for command in (Command("change-rules", "first-edition"), Command("add-bot", "easy")):
        room.say(ANA, command)
    return room


def is_as_new(room, *names):
    setup = room.table.setup
    return (setup.names, setup.rules.score_limit, setup.tally) == (["hard", *names], 30, ())


def test_the_first_person_runs_the_table_and_nobody_else_can(room):
    room.say(CAM, Hello("script", "bot"))
    for key in (BAO, CAM):
        room.say(key, Command("remove", ANA.hex()))
        room.say(key, Command("start"))
    state = room.state(BAO)
    assert (state.leader, state.authority, state.phase) == ("Ana", None, "lobby")
    assert [seat.name for seat in state.seats] == ["hard", "Ana", "Bao", "easy", "script"]
    room.say(ANA, Command("own-seat"))
    room.say(ANA, Command("start"))
    assert (room.state(ANA).phase, room.state(ANA).seat) == ("playing", 1)


def test_a_short_game_keeps_the_other_rules(room):
    room.say(ANA, Command("change-rules", "3-rounds"))
    assert (room.state(BAO).rules.max_rounds, room.state(BAO).rules.call_penalty) == (3, 5)


@pytest.mark.parametrize("in_game", [False, True])
def test_the_next_person_runs_it_when_the_first_leaves(room, in_game):
    if in_game:
        room.say(ANA, Command("start"))
    room.say(ANA, Leave())
    assert room.state(BAO).authority == "leader" and room.state(BAO).rules.name == "first-edition"


def test_a_phone_keeps_the_lead_through_a_reload_but_not_through_a_long_absence(room):
    room.say(ANA, Attention(False))
    room.wait(LEADER_SECONDS - 1, ANA, BAO)
    assert room.state(BAO).leader == "Ana"
    room.wait(2, ANA, BAO)
    assert room.state(BAO).leader == "Bao"
    room.say(ANA, Attention(True))
    assert room.state(BAO).leader == "Ana"


async def test_a_terminal_is_told_if_the_lead_went_back_while_it_chose(room):
    room.say(ANA, Attention(False))
    room.wait(LEADER_SECONDS + 1, ANA, BAO)
    viewer, front = Mock(latest_state=room.state(BAO)), AsyncMock()

    def pick(*_, **__):
        room.say(ANA, Attention(True))
        viewer.latest_state = room.state(BAO)
        return "standard"

    front.pick.side_effect = pick
    await perform(front, viewer, "change-rules")
    assert "Ana runs the table now" in str(front.tell.call_args.args[1]) and not viewer.do.called


def test_the_lobby_is_as_new_when_everybody_has_said_goodbye(room):
    for key in (ANA, BAO):
        room.say(key, Leave())
    assert is_as_new(room)


def test_absent_phones_are_waited_for_and_then_make_way(room):
    for key in (ANA, BAO):
        room.say(key, Attention(False))
    room.wait(room.table.setup.grace + 1, ANA, BAO)
    assert "Ana" in room.table.setup.names
    room.say(CAM, Hello("Cam"))
    assert is_as_new(room, "Cam") and room.state(CAM).authority == "leader"


def test_a_game_that_everybody_has_left_is_finished_and_the_table_empties(room):
    for bot in [seat for seat in room.table.setup.seats if seat.bot]:
        room.say(ANA, Command("remove", bot.key.hex()))
    room.table.setup.pace = 1000
    for command in ("start", "pause"):
        room.say(ANA, Command(command))
    room.wait(2 * room.table.setup.grace - 2)
    assert room.table.stage == "playing" and not room.table.play.step
    room.wait(8)
    while room.table.play:
        room.table.tick(room.now)  # No time passes.
    room.wait(1)
    assert is_as_new(room) and room.table.last_game.replay().over


def test_a_restart_keeps_the_lobby_for_those_who_come_back(room):
    room.table = Table(*room.store.load(), room.store, room.now)
    room.wait(5)
    room.say(BAO, Hello("Bao"))
    assert room.state(BAO).rules.name == "first-edition" and room.state(BAO).leader == "Ana"
    room.wait(LEADER_SECONDS, BAO)
    assert room.state(BAO).leader == "Bao" and "Ana" not in room.table.setup.names
