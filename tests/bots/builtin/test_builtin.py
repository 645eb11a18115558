import random
import runpy
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from msgspec.structs import replace

from any_rules import any_rules
from cabo import Game, Rules
from cabo.deck import stacked
from cabo.options import allows
from cabo.rules import rules_from
from cabo_bots import builtin
from cabo_bots.builtin import BUILT_INS, built_in
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.profiles import HASTY, KINDS, RASH, SIGNS, WARY
from cabo_bots.builtin.expert.reading import mean
from cabo_bots.builtin.expert.tracking import Tracker, replay, with_usual_stories
from cabo_bots.builtin.notes import Notes
from cabo_bots.builtin.patience import LAST_CALL
from cabo_bots.sim import flat as t
from cabo_bots.sim.conversion import read_move, write_move
from harness import KITCHEN_TABLE, ROOT
from reckless import reckless

HOUSE = Rules(True, "cards", "exactly", "at-least", 40, 0, 0, 1000)
TABLES = [(2, "standard"), (3, "second-chance"), (4, HOUSE), (5, "standard")]
TABLES += [(6, "first-edition"), *((2 + seed % 5, any_rules(seed)) for seed in range(4))]


def play(game, acts):
    while not game.over:
        game.play(game.to_move, acts[game.to_move](game.view(game.to_move)))
    return game


def wins(name, others, games):
    count = 0
    for number in range(games):
        deal, seat = divmod(number, len(others) + 1)
        acts = [*others[:seat], built_in(name, number).act, *others[seat:]]
        count += seat in play(Game(len(acts), seed=deal), acts).winners
    return count


@pytest.mark.parametrize("name", BUILT_INS)
@pytest.mark.parametrize(("players", "table_rules"), TABLES)
class TestEveryBuiltIn:
    @pytest.fixture
    def rules(self, table_rules, thorough):
        """The second round begins with totals, and with the last one's memories."""
        whole = rules_from(table_rules)
        return whole if thorough else replace(whole, max_rounds=2)

    def test_plays_legally_and_repeats_itself(self, name, players, rules):
        def history():
            acts = [built_in(name, seat).act for seat in range(players)]
            return play(Game(players, rules, seed=1), acts).history()

        assert history() == history()

    def test_can_stand_in_at_any_moment(self, name, players, rules, thorough):
        rng, act, stand_in = random.Random(1), reckless(1), built_in(name, 0)
        for seed in range(3 if thorough else 2):
            game = Game(players, rules, seed)
            while not game.over:
                view = game.view(game.to_move)
                game.copy().play(view.seat, built_in(name, 0).act(view))
                if view.seat == 0 and rng.random() < 0.7:
                    game.copy().play(0, stand_in.act(view))
                game.play(view.seat, act(view))


@pytest.mark.parametrize("name", BUILT_INS)
def test_a_row_of_one_and_an_empty_pile(name):
    game = Game(2, decks=[stacked(5, 5, 5, 5, 1, 2, 3, 4, 9)])
    for move in ("look 0 1", "look 0 1", "take 0 1 2 3", *["take 0 1", "left", "take 0"] * 3):
        game.play(game.to_move, move)
    for move in ("take 3 4", "left"):
        game.play(1, move)
    view = game.view(0)
    assert (len(view.rows[0]), view.discards) == (1, ())
    play(game, [built_in(name, 0).act] * 2)


@pytest.mark.parametrize(
    ("name", "below"),
    [("easy", "random"), ("medium", "easy"), ("hard", "medium"), ("expert", "hard")],
)
def test_each_beats_the_one_below(name, below):
    assert wins(name, [built_in(below, 0).act], 60) >= 37


def test_hard_crushes_a_first_bot():
    script = runpy.run_path(str(KITCHEN_TABLE))
    assert wins("hard", [script["act"]], 40) >= 37


def test_easy_misses_exchanges_and_hard_never_does():
    def misses(name):
        games = [play(Game(2, seed=n), [built_in(name, n).act for _ in "ab"]) for n in range(15)]
        return sum(e.move in ("left", "right") for game in games for e in game.view(None).events)

    assert misses("easy") > 0 == misses("hard")


def test_expert_raises_its_row_to_land_on_the_limit():
    game = Game(2, decks=[stacked(3, 4, 5, 6, 0, 1, 9, 9, 13, 7, 1, 8, 13)])
    for move in ("look 0 1", "look 0 1", "draw", "peek 2", "draw", "replace 2 3", "draw", "peek 3"):
        game.play(game.to_move, move)
    game.play(1, "cabo")
    game.play(0, "draw")
    view = game.view(0)
    assert (view.rows[0], view.drawn) == ((3, 4, 5, 6), 13)
    for total, move in ((72, "replace 0"), (75, "replace 3")):
        assert built_in("expert", 0).act(replace(view, totals=(total, 75))) == move
    for pointless in (Rules(reset_to=99), Rules(reset_when="at-least")):
        late = replace(view, totals=(72, 75), rules=pointless)
        assert built_in("expert", 0).act(late) == "discard"


@pytest.mark.parametrize(("fourth", "top", "best"), [(1, 13, "take 3"), (13, 0, "cabo")])
def test_expert_completes_a_kamikaze_and_calls_on_it(fourth, top, best):
    game = Game(2, decks=[stacked(12, 13, 12, fourth, 5, 6, 5, 6, 9, 7, 3, 8, top)])
    for move in ("look 0 1", "look 0 1", "draw", "peek 2", "draw", "discard", "draw", "peek 3"):
        game.play(game.to_move, move)
    game.play(1, "draw")
    game.play(1, "discard")
    assert built_in("expert", 0).act(game.view(0)) == best


def test_hard_and_expert_read_a_card_from_the_one_that_it_replaced():
    game = Game(2, decks=[stacked(5, 6, 7, 8, 4, 2, 9, 9, 10, 13, 1)])
    notes, tracker = Notes(), Tracker()
    for move in ("look 0 1", "look 0 1", "draw", "discard", "draw", "replace 0", "draw"):
        view = game.view(game.to_move)
        if view.seat == 0:
            notes.follow(view)
            read = MoveEvaluator(tracker.follow(view))._flat
        game.play(view.seat, move)
    assert [note.ceiling for note in notes.rows[1]] == [3, 4, 13, 13]
    # The card that replaced a 4 need not be lower: `expert` also gives one up for a pair or a
    # reset. Its true mean is 5.0 in `expert`'s row and 2.6 in `hard`'s, and this rival is unknown.
    assert 2.6 < mean(read[t.place(1, 0)]) < 5 and mean(read[t.place(1, 2)]) > 6


@pytest.mark.parametrize("players", [2, 4])
def test_replaying_events_keeps_step_with_the_engine(players):
    """Expert's table has its own moves, for training, and they must be the engine's."""
    game, act, table = Game(players, seed=3), reckless(3), None
    everyone = sum(map(t.seen_bit, range(players)))
    while not game.over:
        view = game.view(game.to_move)
        if view.seat == 0:
            laid = with_usual_stories(view)
            if view.phase != "look":
                assert all(replay(table, [0] * SIGNS * players, event) for event in view.events)
                assert table[t.SIZES : t.PILE] == laid[t.SIZES : t.PILE]
                assert table[t.PILE :][: table[t.PILE_SIZE]] == list(view.discards)
                for seat, row in enumerate(view.rows):
                    for index in range(t.place(seat, 0), t.place(seat, len(row))):
                        assert not (table[index] ^ laid[index]) & everyone
                assert all(write_move(read_move(move)) == move for move in view.options)
            table = laid
        game.play(view.seat, act(view) if view.seat else view.options[-1 - (view.phase == "turn")])


def calls_blind(view):
    return "cabo" if "cabo" in view.options else view.options[0]


def belief_after_a_game(rival, seed, tracker):
    """Return what `expert` takes its rival for at its last move."""
    game, expert = Game(2, seed=seed), built_in("expert", 0)

    def act(view):
        act.position = tracker.follow(view)
        return expert.act(view)

    play(game, [act, rival])
    return MoveEvaluator(act.position).beliefs[KINDS:]


@pytest.mark.parametrize(
    ("rival", "is_weak"), [("easy", True), ("medium", True), ("hard", False), ("expert", False)]
)
def test_expert_learns_in_each_game_whether_its_rival_is_weak(rival, is_weak):
    tracker, weakness = Tracker(), []
    for seed in range(6):
        assert belief_after_a_game(calls_blind, seed, tracker)[RASH] > 0.5
        beliefs = belief_after_a_game(built_in(rival, seed).act, seed, tracker)
        weakness.append(beliefs[WARY] + beliefs[HASTY] + beliefs[RASH])
    assert fmean(weakness) > 0.7 if is_weak else fmean(weakness) < 0.3


def test_the_weights_are_small():
    assert sum(f.stat().st_size for f in Path(builtin.__file__).parent.rglob("*.npz")) < 3_000_000


def test_only_expert_needs_numpy():
    code = (
        "import sys; from cabo_bots.builtin import built_in; "
        "[built_in(name, 0) for name in ('easy', 'medium', 'hard')]; "
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True)


@pytest.mark.parametrize("name", [*BUILT_INS, "counter.py"])
@pytest.mark.parametrize("withheld", ["cabo", "take", "peek", "spy 1", "swap"])
def test_a_bot_makes_no_move_that_the_engine_does_not_offer(name, withheld):
    """As under a rule that the bot has never heard of."""
    is_script = name.endswith(".py")
    act = (
        runpy.run_path(str(ROOT / "bots/examples" / name))["act"]
        if is_script
        else built_in(name, 0).act
    )
    game, others, tempted = Game(3, seed=5), reckless(5), 0
    while tempted < 8:
        game = Game(3, seed=game.totals[0]) if game.over else game
        view = game.view(game.to_move)
        options = tuple(move for move in view.options if not move.startswith(withheld))
        narrowed = replace(view, options=options)
        move = others(view) if view.seat else act(narrowed)
        assert view.seat or allows(narrowed, move), move
        tempted += view.seat == 0 and options != view.options
        game.play(view.seat, move)


@pytest.mark.parametrize("name", ["hard", "expert"])
def test_six_careful_players_call_although_the_deck_never_runs_out(name):
    for seed in range(4):
        game = Game(6, {"preset": "first-edition", "max_rounds": 1}, seed)
        end = play(game, [built_in(name, seat).act for seat in range(6)]).view(None)
        assert end.caller is not None and end.turns < 80


@pytest.mark.parametrize("name", BUILT_INS)
@pytest.mark.parametrize("rules", ["standard", "first-edition"])
def test_a_player_who_only_takes_cannot_draw_a_built_in_into_an_endless_round(name, rules):
    def stalls(view):
        return "take 0" if "take 0" in view.options else view.options[0]

    for seed in range(6):
        game = Game(2, {"preset": rules, "max_rounds": 1}, seed)
        assert play(game, [built_in(name, seed).act, stalls]).view(None).turns < 100


def test_expert_calls_with_a_lone_0():
    game = Game(2, decks=[stacked(5, 5, 5, 5, 1, 2, 3, 9, 0)])
    for move in ("look 0 1", "look 0 1", "take 0 1 2 3", "take 3"):
        game.play(game.to_move, move)
    view = game.view(0)
    assert (view.rows[0], view.discards[-1]) == ((0,), 9)
    assert built_in("expert", 0).act(view) == "cabo"


@pytest.mark.parametrize("name", [name for name in BUILT_INS if name != "random"])
def test_late_in_a_round_it_calls_whatever_it_holds(name):
    game = Game(2, decks=[stacked(13, 12, 11, 10, 1, 2, 3, 4, 9)])
    for move in ("look 0 1", "look 0 1", *["take 0"] * LAST_CALL):
        game.play(game.to_move, move)
    assert built_in(name, 0).act(game.view(0)) == "cabo"
