"""The host's logic, with no sockets and a clock that the test turns."""

import errno

import pytest

from cabo import Rules
from cabo_net.actions import ACTIONS
from cabo_net.host.table import Table
from cabo_net.messages import (
    MAX_SPECTATORS,
    Attention,
    Back,
    Chat,
    Claim,
    Command,
    Hello,
    Leave,
    MoveMade,
    Refused,
    Rejected,
    Said,
)
from net.host.room import ANA, BAO, CAM, Room


def test_the_seat_comes_from_the_key_and_each_gets_its_own_view():
    room = Room().start()
    assert room.say(CAM, MoveMade(1, 0, "look 0 1")) == []
    assert room.say(CAM, Hello("Bao")) == [Refused("under-way")]
    room.say(CAM, Hello("Bao", "watcher"))
    room.move(CAM, "look 0 1")
    room.move(BAO, "look 2 3")
    known = [
        [card is not None for row in room.state(key).view.rows for card in row]
        for key in (ANA, BAO, CAM)
    ]
    assert known == [[False] * 8, [False] * 6 + [True] * 2, [False] * 8]
    assert [event.shown for key in (ANA, CAM) for event in room.state(key).view.events] == [(), ()]


def test_a_stale_or_repeated_move_is_harmless_and_an_illegal_one_is_explained():
    room = Room().start()
    room.move(ANA, "look 0 1")
    room.move(BAO, "look 0 1")
    mover = (ANA, BAO)[room.state(ANA).view.to_move]
    for stale in (MoveMade(1, 0, "draw"), MoveMade(1, 2, "draw"), MoveMade(2, 1, "draw")):
        assert room.say(mover, stale) == []
    assert "slots 0 to 3" in room.move(mover, "take 4")[0].reason
    room.say(mover, MoveMade(1, 1, "draw"))
    room.say(mover, MoveMade(1, 1, "discard"))
    assert room.state(ANA).step == 3


def test_only_the_host_gives_commands():
    room = Room()
    room.say(BAO, Hello("Bao"))
    room.say(BAO, Command("start"))
    assert room.state(BAO).view is None
    assert room.say(CAM, Hello("Cam")) == [Refused("full")]
    room.say(ANA, Command("remove", BAO.hex()))
    assert room.say(BAO, Hello("Somebody else")) == [Refused("removed")]


def test_a_dead_connection_holds_no_lobby_seat_and_twins_are_told_apart():
    room = Room()
    room.say(BAO, Hello("Bao"))
    room.wait(5)
    room.say(CAM, Hello("ana"))
    assert [seat.name for seat in room.state(ANA).seats] == ["Ana", "ana 2"]


def test_a_bot_plays_after_the_grace_time_until_the_player_returns():
    room = Room(grace=10).start()
    room.wait(9)
    assert (room.state(ANA).seats[1].presence, room.state(ANA).step) == ("dropped", 0)
    room.wait(2)
    assert room.state(ANA).seats[1].stand_in and room.state(ANA).step == 1
    room.say(BAO, Hello("Bao"))
    assert room.state(BAO).seat == 1 and not room.state(ANA).seats[1].stand_in


def test_a_look_gives_the_others_no_more_time_and_the_first_turn_has_its_own():
    room = Room(clock=10).start()
    room.wait(6, BAO)
    room.move(ANA, "look 0 1")
    assert room.state(BAO).clock == 4
    room.move(BAO, "look 0 1")
    assert room.state(BAO).clock == 10


def test_the_turn_clock_stands_still_in_a_pause():
    room = Room(clock=10).start()
    room.move(ANA, "look 0 1")
    room.say(ANA, Command("pause"))
    room.wait(30, BAO)
    room.say(ANA, Command("carry-on"))
    room.wait(9, BAO)
    assert room.state(BAO).number == 0
    room.wait(2, BAO)
    assert room.state(BAO).number > 0 and room.state(BAO).seats[1].presence == "idle"
    room.say(BAO, Back())
    assert room.state(BAO).seats[1].presence == "here"


def test_a_left_seat_goes_to_a_newcomer_only_when_the_host_says_so():
    room = Room().start()
    room.say(ANA, Command("free-seat", BAO.hex()))
    room.say(BAO, Leave())
    assert room.say(CAM, Hello("Cam")) == [Refused("under-way")]
    room.say(ANA, Command("free-seat", BAO.hex()))
    room.say(CAM, Hello("Cam"))
    assert room.state(CAM).seat == 1
    assert room.say(BAO, Hello("Bao")) == [Refused("removed")]


def test_a_move_that_cannot_be_saved_is_told_to_nobody():
    room = Room().start()

    def full_disk():
        raise OSError(errno.ENOSPC, "No space left on device")

    room.store.before_write = full_disk
    room.move(BAO, "look 0 1")
    assert (room.state(BAO).paused, room.state(BAO).step) == ("cannot-save", 0)
    room.store.before_write = lambda: None
    room.say(ANA, Command("carry-on"))
    room.move(BAO, "look 0 1")
    assert (room.state(BAO).paused, room.state(BAO).step) == (None, 1)


def test_a_rematch_keeps_the_last_game_and_deals_other_decks():
    room = Room(grace=0, clock=1).start()
    while room.state(ANA).view.phase != "over":
        room.wait(10)
    room.say(ANA, Command("rematch"))
    (old,), new = room.store.archived, room.store.load()[1]
    assert old.replay().over and old.rounds[0].deck != new.rounds[0].deck
    assert (room.state(ANA).game, room.state(ANA).view.totals) == (2, (0, 0))


@pytest.mark.parametrize("count", [20, 5000])
def test_chat_is_plain_and_capped(count):
    room = Room().start()
    answers = [answer for _ in range(count) for answer in room.say(BAO, Chat("hi\x1b[2J"))]
    assert answers[:9] == [Said("Bao", "hi?[2J")] * 8 + [Rejected(None, "too much chat")]
    assert len(answers) <= 100
    room.move(BAO, "look 0 1")
    assert room.state(BAO).step == 1


def test_spectators_are_capped():
    room = Room()
    answers = [room.say(b"%32d" % n, Hello("w", "watcher")) for n in range(MAX_SPECTATORS + 1)]
    assert answers[-1] == [Refused("watchers")] != answers[-2]


def test_a_phone_keeps_its_place_in_the_lobby_and_is_waited_for_only_on_its_turn():
    room = Room(grace=10, deck_key=b"1")
    room.say(BAO, Hello("Bao"))
    room.say(BAO, Attention(False))
    room.wait(60)
    assert [seat.presence for seat in room.state(ANA).seats] == ["here", "dropped"]
    room.say(BAO, Attention(True))
    room.say(ANA, Command("start"))
    for key in (ANA, BAO):
        room.move(key, "look 0 1")
    if room.table.play.game.to_move == 1:
        room.move(BAO, "draw")
        room.move(BAO, "discard")
    room.say(BAO, Attention(False))
    room.wait(300, BAO)
    room.move(ANA, "draw")
    room.move(ANA, "discard")
    room.wait(9, BAO)
    assert room.table.play.game.to_move == 1 and not room.state(ANA).seats[1].stand_in
    room.wait(3, BAO)
    assert room.table.play.game.to_move == 0 and room.state(ANA).seats[1].stand_in
    room.say(BAO, Attention(True))
    assert not room.state(ANA).seats[1].stand_in


def test_a_host_without_a_seat_runs_the_table_and_sees_no_card():
    room = Room()
    room.say(ANA, Command("own-seat"))
    for key in (BAO, CAM):
        room.say(key, Hello("Guest"))
    room.say(ANA, Command("own-seat"))  # The table is full.
    room.say(ANA, Command("start"))
    room.move(BAO, "look 0 1")
    state = room.state(ANA)
    assert (state.seat, state.watchers, len(state.seats)) == (None, 0, 2)
    assert state.view.rows == ((None,) * 4,) * 2


def test_a_client_that_says_version_1_is_told_to_upgrade_and_takes_no_seat():
    room = Room()
    assert room.say(BAO, Hello("Old", protocol=1)) == [Refused("protocol", 2)]
    assert room.table.setup.names == ["Ana"]


def test_only_the_host_changes_the_rules_and_only_before_the_deal():
    room, locked = Room(), Rules(caller_locked=True)
    room.say(BAO, Hello("Bao"))
    room.say(BAO, Command("change-rules", Rules(max_rounds=1)))
    assert room.state(BAO).rules == Rules()
    for command in (
        Command("change-rules", locked),
        Command("start"),
        Command("change-rules", Rules()),
    ):
        room.say(ANA, command)
    assert (
        room.state(BAO).rules == room.state(BAO).view.rules == room.store.load()[0].rules == locked
    )


def evening():
    """Ana and Bao have played a game, and their table is back in its lobby."""
    room = Room(clock=1, rules=Rules(score_limit=60))
    room.table.goes_on, room.table.setup.size = True, 3
    room.start()
    while room.table.play:
        room.wait(1)
        room.say(BAO, Hello("Bao", serial=room.state(BAO).serial, game=1))
    return room


def test_a_client_sees_the_lobby_once_it_has_the_whole_game():
    room = evening()
    last = room.state(BAO)
    answers = room.say(BAO, Hello("Bao", serial=1, game=1, rounds=1))
    assert last.is_over and answers[0] == last and answers[1].round == 2
    room.say(
        BAO,
        Hello("Bao", serial=last.serial, game=1, rounds=len(last.view.scores)),
    )
    assert room.state(BAO).view is None
    room.say(CAM, Hello("Cam"))
    assert room.state(CAM).view is None and [t.games for t in room.state(CAM).tally] == [1, 1]
    room.say(ANA, Command("start"))
    assert (room.state(BAO).game, len(room.state(BAO).view.rows)) == (2, 3)


def test_a_leaver_and_a_phone_that_is_gone_are_not_dealt_in_again():
    room = Room(grace=1, clock=1, rules=Rules(score_limit=60))
    room.table.goes_on, room.table.setup.size = True, 3
    room.say(CAM, Hello("Cam"))
    room.start().say(BAO, Leave())
    room.say(CAM, Attention(False))
    while room.table.play:
        room.wait(1, CAM)
    assert (CAM, Refused("away")) in room.sent and "Bao" not in room.table.setup.names


def test_a_lobby_between_games_outlasts_its_host_and_keeps_the_last_game():
    room = evening()
    room.say(CAM, Hello("Cam"))
    room.table = Table(*room.store.load(), room.store, room.now)
    room.say(BAO, Hello("Bao"))
    room.say(ANA, Command("start"))
    [kept], (setup, record) = room.store.archived, room.store.load()
    assert kept.replay().over and kept.rounds[0].deck != record.rounds[0].deck
    assert setup.game == 2 and sum(line.wins for line in setup.tally) == len(kept.replay().winners)


def test_the_host_lets_a_bot_play_or_sets_a_clock_and_the_record_tells_whose_moves_those_were():
    room = Room().start()
    room.wait(100, BAO)
    room.say(ANA, Command("stand-in", BAO.hex()))
    assert room.state(ANA).step == 1 and room.store.load()[1].stand_ins == (0,)
    room.say(BAO, Back())
    room.say(ANA, Command("clock", "10"))
    room.wait(9, BAO)
    assert room.state(ANA).step == 1
    room.wait(2, BAO)
    assert room.state(ANA).seats[0].presence == "idle"


@pytest.mark.parametrize("name", ACTIONS)
def test_a_guest_can_do_no_action(name):
    for room in (Room(), Room().start()):
        room.say(BAO, Hello("Bao"))
        before = room.state(ANA)
        for subject in ("", "easy", "30", "first-edition", ANA.hex()):
            room.say(BAO, Command(name, subject))
        assert room.state(ANA) == before


@pytest.mark.parametrize(
    "command",
    [
        Command("add-bot", "mine.py"),
        Command("change-rules", "house.toml"),
        Command("clock", "-1"),
        Command("clock", "nan"),
        Command("clock", Rules()),
        Command("remove", CAM.hex()),
        Command("pause"),
        Command("rematch"),
        Command("unheard-of"),
    ],
    ids=str,
)
def test_an_action_with_a_wrong_answer_or_at_the_wrong_stage_does_nothing(command):
    room = Room()
    room.say(ANA, Hello("Ana"))
    before = room.state(ANA)
    room.say(ANA, command)
    assert room.state(ANA) == before and room.table.stage == "lobby"


def test_the_host_can_have_a_stand_in_play_for_a_guests_bot_that_never_moves():
    room = Room()
    room.say(BAO, Hello("Bao", "bot"))
    room.say(ANA, Command("start"))
    room.say(ANA, Command("stand-in", BAO.hex()))
    assert room.state(ANA).seats[1].stand_in


def test_a_seat_is_given_back_only_while_its_player_is_away_and_in_a_game_only_with_approval():
    room = Room().start()
    let_back = Command("let-back", BAO.hex())
    for key, message in (
        (CAM, Claim(BAO)),
        (ANA, let_back),
        (BAO, Attention(False)),
        (BAO, let_back),
    ):
        room.say(key, message)
        assert room.table.setup.seats[1].key == BAO
    assert room.state(ANA).seats[1].is_claimed
    room.say(ANA, let_back)
    assert room.state(CAM).seat == 1 and room.say(BAO, Hello("Bao")) == [Refused("removed")]


def test_where_nobody_runs_the_table_any_player_may_let_somebody_back():
    room = Room(seats=[], starts_when_full=True)
    for key, message in ((ANA, Hello("Ana")), (BAO, Hello("Bao")), (BAO, Attention(False))):
        room.say(key, message)
    room.say(CAM, Claim(BAO))
    room.say(ANA, Command("let-back", BAO.hex()))
    assert room.state(CAM).view.seat == 1
