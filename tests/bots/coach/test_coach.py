from itertools import count, islice
from random import Random
from statistics import fmean
from typing import get_args

import pytest
from msgspec.structs import replace

from cabo import CaboError, Game, Record, Rules
from cabo.deck import stacked
from cabo.moves import parse
from cabo.record import Forfeit
from cabo.rules import PRESETS
from cabo_bots.builtin import built_in
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach.advice import Advice, advise, hint
from cabo_bots.coach.estimates import Estimates
from cabo_bots.coach.plain import passed_over
from cabo_bots.coach.pricing import Pricing
from cabo_bots.coach.reasons import Aside, Reason, Why, explain
from cabo_bots.coach.review import review
from cabo_net.words.advice import advice_words, hint_words
from training.audit import Table, broken_rule, gross_loss, positions
from training.calibrate import claims

NAMES = ["Ana", "Bao", "Cai"]
_ = None


def game_after(top, *moves, players=2):
    game = Game(players, seed=0, decks=[stacked(*top)])
    for move in (*["look 0 1"] * players, *moves):
        game.play(game.to_move, move)
    return game


def played(names, seed, rules="standard"):
    game, bots = Game(len(names), rules, seed), [built_in(name, seed) for name in names]
    while not game.over:
        game.play(game.to_move, bots[game.to_move].act(game.view(game.to_move)))
    return Record.of(game, names)


def position(mine, theirs, top=13, drawn=None, total=0, caller=None, third=None):
    """Ana's view late in a round. The others know their own rows."""
    rows = tuple(tuple(row) for row in (mine, theirs, third) if row)
    view = replace(
        game_after([], *["draw"] * (drawn is not None), players=len(rows)).view(0),
        rows=rows,
        face_up=tuple((False,) * len(row) for row in rows),
        seen_by=tuple(
            tuple(tuple({0, seat} - ({0} if card is None else set())) for card in row)
            for seat, row in enumerate(rows)
        ),
        discards=(top,),
        deck_size=51 - sum(map(len, rows)) - (drawn is not None),
        drawn=drawn,
        turns=4,
        totals=(total,) * len(rows),
        caller=caller,
    )
    return Game.from_view(view, 0).view(0)


def second_chance(view, *totals):
    """Bao alone has had his reset."""
    used = tuple(seat == 1 for seat in range(len(totals)))
    return replace(view, rules=PRESETS["second-chance"], totals=totals, reset_used=used)


# Bao's call is about to fail and end the game. Ana wins only if her own total falls back.
SECOND_CHANCE_ENDING = second_chance(
    position([0, 5, 4, 5], [9, 8, 9], 10, 5, caller=1, third=[1, 2]), 81, 92, 60
)
# Bao's row ends the game. With more turns he could lower it, and Cai could too.
CALL_TO_END = second_chance(position([_, _, 8, 2], [_, 12, _, _], 7, third=[_] * 4), 70, 92, 62)
# The position, the move, and what is said of it. `expert` must find the moves of the first list.
CLEAR = {
    "call": (
        position([0, 1], [9, 8, 7, 6]),
        "cabo",
        "You have 1, and Bao has 30: a call wins 19 times in 20.",
    ),
    "draw": (
        position([3, 11, 2, 4], [_] * 4),
        "draw",
        "is the 11 in slot 2, and a draw is lower 4 times in 5.",
    ),
    "draw-unknown": (
        position([3, 2, _, _], [_] * 4, caller=1),
        "draw",
        "Slot 3 is unknown, worth about 7, and a draw",
    ),
    "set": (
        position([9, 9, 5, 6], [_] * 4, drawn=1),
        "replace 0 1",
        "1 replaces them all and saves 17.",
    ),
    "lower": (
        position([2, 12, 1, 4], [_] * 4, drawn=3),
        "replace 1",
        "Slot 2 holds 12. This 3 saves 9.",
    ),
    "unknown": (
        position([2, 1, _, 4], [_] * 4, drawn=3),
        "replace 2",
        "worth about 7. This 3 saves about 4.",
    ),
    "discard": (
        position([2, 1, 3, 5], [_] * 4, 6, 13, caller=1),
        "discard",
        "13 is no lower than your highest card, which is 5, in slot 4.",
    ),
    "peek": (position([2, 1, _, 3], [_] * 4, drawn=8), "peek 2", "judge your row of about 13."),
    "swap": (
        position([2, 13, 1], [0, 9, 8], 6, 11, caller=1),
        "swap 1 1 0",
        "You give 13 and get 0, which saves 13.",
    ),
    "reset": (
        position([3, 4, 5, 6], [0, 1], 6, 13, 72, 1),
        "replace 0",
        "then 28, which takes your total to exactly 100: a reset to 50.",
    ),
    "kamikaze": (
        position([12, 13, 12, 1], [_] * 4),
        "take 3",
        "a kamikaze. You score 0, and the others 50.",
    ),
}
CLOSE = {
    "call-anyway": (
        position([3, 2], [3, 1, 1]),
        "cabo",
        "You have 5, and Bao has 5: a call wins only",
    ),
    "call-reset": (
        position([5, 6], [0, 1], total=79),
        "cabo",
        "takes your total to exactly 100: a reset to 50.",
    ),
    "call-cheap": (
        replace(position([5, 6], [0, 1], total=85), rules=PRESETS["second-chance"]),
        "cabo",
        "failing costs little: any total from 100 up falls back to 50.",
    ),
    "call-to-win": (
        replace(position([9, 8], [7, 6]), totals=(20, 95)),
        "cabo",
        "likely to end the game",
    ),
    "call-to-end": (CALL_TO_END, "cabo", "ending it now is your best chance to win it."),
    "draw-free": (
        position([1, 1, 0], [0]),
        "draw",
        "You have 2, and Bao has 0. Few cards would help",
    ),
    "draw-reset": (position([5, 6], [_] * 4, total=85), "draw", "a row of exactly 15 would reset"),
    "shorter": (
        position([4, 3, 2, 4], [_] * 4, drawn=11),
        "replace 0 3",
        "This 11 replaces slots 1 and 4. Your row goes from 13 to 16, but fewer cards",
    ),
    "learn": (
        position([2, 1, _, _], [_] * 4, drawn=9),
        "replace 2",
        "With this 9 there, you know it.",
    ),
    "pair": (
        position([2, 6, 5], [_] * 4, drawn=6),
        "replace 2",
        "matches slot 2, so one card can replace every 6 later. For now, your row goes from 13 to "
        "14.",
    ),
    "spy": (position([2, 1], [_, 4], drawn=9), "spy 1 0", "You have 3, and Bao has about"),
    "toward-reset": (
        position([2, 1], [_] * 4, 6, 13, 80),
        "replace 1",
        "from 3 to 15. A row of exactly 20",
    ),
    "toward-kamikaze": (
        position([12, 13, 1, 2], [_] * 4, 12),
        "take 2",
        "This 12 brings you nearer",
    ),
    "call-late": (
        replace(position([5, 6], [3, 4, 1]), turns=70),
        "cabo",
        "has gone on for so long",
    ),
    "keep-kamikaze": (
        position([12, 13, 12, 13], [_] * 4, 5, caller=1),
        "draw",
        "You hold 12, 12, 13, 13: a kamikaze. Throw the drawn card away",
    ),
    "keep": (position([6, 6, 1], [_] * 4, drawn=5), "discard", "Your row stays at 13."),
    "change": (position([2, 5], [5, 9], drawn=11), "swap 0 1 0", "Your row goes from 7 to 10."),
}
# Moves that look wrong to a beginner, and what is said of the move that they pass over.
ASIDES = {
    "can-wait": (position([0, 11, _, _], [_] * 4, drawn=4), "replace 2", "Your 11 can wait"),
    "pair-made": (position([2, 5], [5, 9], drawn=11), "swap 0 1 0", "gives you matching 5s"),
    "pair-kept": (position([6, 6, 1], [_] * 4, drawn=10), "discard", "keep your 6s"),
    "kamikaze-near": (
        position([12, 13, 12, 4], [_] * 4, 5, 3),
        "replace 3",
        "you are one card from a kamikaze",
    ),
    "reset-near": (
        position([9, 6, 2], [_] * 4, 13, 6, 80),
        "discard",
        "a score of exactly 20 takes your total back to 50.",
    ),
    "reset-above": (
        SECOND_CHANCE_ENDING,
        "replace 0",
        "from 14 to 19. A reset is in reach: a score of 19 or more takes your total back to 50.",
    ),
    "reset-kept": (
        position([6, 12, 12], [_] * 4, 13, None, 63, caller=1),
        "draw",
        "A row of exactly 37 would reset your total to 50, but you have only one reset",
    ),
    "reset-unsafe": (
        replace(position([6, 0, 9, 10], [_] * 4, 8), totals=(67, 92)),
        "draw",
        "exactly 33 would reset your total to 50, but it would have to last until the round ends.",
    ),
    "reset-by-call": (
        replace(position([6, 0, 9, 10], [_] * 4, 8), totals=(67, 40)),
        "take 3",
        "With a row of 23 you can call next turn: if the call fails, the penalty takes your total",
    ),
    "rival-reset": (
        replace(position([1, 2], [9, 8], 13, 11), totals=(40, 83)),
        "swap 1 1 1",
        "Bao would reset with a score of exactly 17, and this hinders that.",
    ),
    "rival-set": (
        position([1, _], [9, 9, 9, _], drawn=12),
        "swap 1 1 0",
        "Bao could replace several 9s with one card, and this takes one away.",
    ),
    "rival-kamikaze": (
        position([1, 2], [12, 12, 13, 13], 5, 11, caller=1),
        "swap 1 1 0",
        "Bao is close to a kamikaze, and this spoils it.",
    ),
    "feeding": (
        position([5, 4, 1], [5, 12], drawn=2),
        "replace 1",
        "Throwing away 5 instead would give Bao a card that they can use.",
    ),
    "confusing": (
        position([2, 1], [3, 5], drawn=11),
        "swap 0 1 0",
        "Bao loses a card that they knew",
    ),
    # Taking the 13 would reset Ana's total. With her row as it is, Bao's call fails.
    "call-fails": (
        replace(position([6, 12, 12], [9, 8, 7, 8], 13, caller=1), totals=(63, 90)),
        "draw",
        "This makes it likelier that Bao's call fails.",
    ),
    # Bao's 0 would save more, but Cai would win by 55 to 57.
    "wins-game": (
        replace(position([9, 2], [0, 12, 12], 6, 11, caller=1, third=[3, 4]), totals=(55, 95, 48)),
        "swap 0 2 0",
        "This round may end the game, and this gives you a better chance to win it.",
    ),
    # If Ana's row stays below Bao's, his call fails and Cai wins.
    "saves-game": (
        replace(position([9, 2], [1, 12], 6, 10, caller=1, third=[9, 9]), totals=(60, 95, 45)),
        "replace 1",
        "The game may end now with you behind, and this makes that less likely.",
    ),
    "leader": (
        replace(position([9, 2], [2, 8, 9], 6, 11, caller=1, third=[3, 4]), totals=(22, 50, 20)),
        "swap 0 2 0",
        "Cai is the one to beat in the totals, and this costs them more points.",
    ),
}


def estimates(view):
    return Estimates(view, MoveEvaluator(Tracker().follow(view)))


@pytest.mark.parametrize("reason", [*CLEAR, *CLOSE])
def test_each_reason_on_a_position_that_calls_for_it(reason):
    view, move, words = (CLEAR | CLOSE)[reason]
    advice = Advice(move, explain(move, estimates(view)))
    assert advice.why.reason == reason
    assert words in str(advice_words(advice, view.rules, NAMES))
    assert reason in CLOSE or hint(view)[:2] == advice[:2]


@pytest.mark.parametrize("aside", get_args(Aside))
def test_each_aside_on_a_position_that_calls_for_it(aside):
    view, move, words = ASIDES[aside]
    advice = Advice(move, explain(move, estimates(view)))
    assert advice.why.aside == aside
    assert words in str(advice_words(advice, view.rules, NAMES))


@pytest.mark.parametrize(
    ("view", "move"),
    [
        (position([2, 1], [_, _], drawn=3), "replace 0"),
        (position([9, 4, 1], [_, _], drawn=2), "replace 1"),
        (position([13, _, 1], [_, _], drawn=7), "peek 1"),
        (position([6, 6, 1], [_, _], drawn=10, caller=1), "discard"),
        (position([2, _], [_, _], drawn=9, caller=1), "spy 1 0"),
        (position([12, 3, 1], [_, _], top=0), "draw"),
        (position([9, 8, 7], [0, 1]), "cabo"),
        (position([1, 5, 1, 3], [_, 5, 4], top=7, total=84), "draw"),  # Taking the 7 resets.
        (position([4, 0, 3, 5, 2], [9, 8, 7, 6, 5], 8, total=81), "draw"),  # The same, or a call.
        (position([5, 3, 2, 3, 4], [_, 2], 6, 1, 97, caller=1), "discard"),  # Nothing resets.
    ],
)
def test_a_move_that_looks_wrong_for_no_reason_is_never_advised(view, move):
    assert explain(move, estimates(view)) is None and hint(view).move != move


@pytest.mark.parametrize(
    ("view", "move", "named"),
    [
        (SECOND_CHANCE_ENDING, "replace 0", "reset-above"),
        # The call would win and score 0, but the row as it lies resets.
        (replace(position([1, 6, 1], [9, 8, 7, 8], 9), totals=(92, 65)), "draw", "draw-reset"),
        # The call is bound to fail, and 6 with its penalty makes 16.
        (replace(position([2, 1, 3], [2, 1], 3), totals=(84, 77)), "cabo", "call-reset"),
        # Taking the 4 would leave the row too low for 27.
        (
            replace(
                position([10, _, 5, 4], [0, 1, 1], 4, caller=1),
                rules=PRESETS["first-edition"],
                totals=(73, 39),
            ),
            "draw",
            "reset-near",
        ),
    ],
)
def test_a_reset_that_decides_the_game_is_played_and_named(view, move, named):
    advice = hint(view)
    assert advice.move == move and named in (advice.why.reason, advice.why.aside)


def test_a_reset_is_not_kept_for_later_in_the_games_last_round():
    view = position([6, 12, 12], [9, 8, 7, 8], 13, caller=1)
    assert explain("draw", estimates(replace(view, totals=(63, 20)))).aside == "reset-kept"
    assert explain("draw", estimates(replace(view, totals=(63, 90)))).aside == "call-fails"


def test_an_unsafe_reset_is_no_excuse_for_a_move_that_has_no_reason_of_its_own():
    view = replace(position([12, 5, 12, 12], [_, _, 13, _], 3, 11), totals=(53, 69))
    assert explain("swap 1 1 3", estimates(view)) is None


def test_a_swap_burdens_the_leader_in_the_middle_of_a_round():
    """Bao's 2 saves a point more than Cai's 3."""
    view = position([0, 1, 9, 6], [_, 2, _, _], 9, 12, third=[_, 3, _, _])
    advice = hint(replace(view, totals=(28, 88, 10)))
    assert (advice.move, advice.why.aside, advice.why.other) == ("swap 2 2 1", "leader", 2)
    assert hint(replace(view, totals=(28, 10, 88))).move == "swap 2 1 1"


def test_the_leader_is_no_excuse_for_giving_away_a_lower_card():
    view = position([0, 1, 9, 8], [_, 2, _, _], 9, 12, third=[_, 3, _, _])
    assert explain("swap 3 2 1", estimates(replace(view, totals=(28, 88, 10)))) is None


def test_a_call_is_not_prepared_if_its_reset_costs_more_than_the_row():
    """The exchange leaves 32, which would take Ana's total to 40 without a call."""
    view = replace(position([13, 12, 11, 7], [_] * 4, 1), totals=(8, 19))
    for reset_to, is_named in ((30, True), (50, False)):
        rules = Rules(score_limit=60, call_penalty=20, reset_to=reset_to)
        why = explain("take 1", estimates(replace(view, rules=rules)))
        assert bool(why and why.aside == "reset-by-call") == is_named


@pytest.mark.parametrize(
    "aside", ["call-fails", "wins-game", "saves-game", "leader", "reset-unsafe", "reset-by-call"]
)
def test_a_move_is_played_for_the_game_and_not_for_the_rounds_points(aside):
    advice = hint(ASIDES[aside][0])
    assert (advice.move, advice.why.aside) == (ASIDES[aside][1], aside)


def test_a_reset_that_is_sure_to_come_is_not_hastened():
    """At 95, whatever Ana scores next is forgiven. At 50, with her reset spent, it is not."""
    view = second_chance(position([0, 5, 4, 5], [2, 4, 3], 10, 13, caller=1), 81, 92)
    assert hint(view).move == "discard"


def test_a_call_that_ends_the_game_is_made_by_the_winner_and_not_by_a_loser():
    assert hint(CALL_TO_END).move == "cabo"
    view = position([2, 1], [6, 5, 4], third=[6, 7, 8])
    assert hint(replace(view, totals=(60, 90, 48))).move == "cabo"
    advice = hint(replace(view, totals=(60, 90, 36)))
    assert (advice.move, advice.why.aside) == ("draw", "saves-game")
    why = explain("take 1", estimates(replace(view, totals=(60, 90, 36))))
    assert why is None or why.aside != "saves-game"


def test_a_call_is_said_to_win_the_game_only_if_that_is_nearly_sure():
    view = position([_, _, 13, 10], [_] * 4, 8)
    assert explain("cabo", estimates(replace(view, totals=(30, 95)))).reason == "call-to-win"
    assert explain("cabo", estimates(replace(view, totals=(65, 95)))) is None


def test_a_reset_that_a_rival_cannot_reach_is_no_reason():
    """Bao needs 10, and scores 0 or 42."""
    view = replace(position([6, 12, 12, 1], [9, 8, 7, 8], 13, caller=1), totals=(40, 90))
    for move in view.options:
        why = explain(move, estimates(view))
        assert why is None or why.aside != "rival-reset"


def test_a_high_card_that_a_good_player_takes_is_read_as_half_of_a_pair():
    def reading(top, *moves):
        game, tracker = game_after(top), Tracker()
        for move in moves:
            if game.to_move == 0:
                tracker.follow(game.view(0))
            game.play(game.to_move, move)
        view = game.view(0)
        known, rng = Estimates(view, MoveEvaluator(tracker.follow(view))), Random(0)
        rows = [known.guess_rows(rng)[1] for _ in range(400)]
        assert fmean(map(sum, rows)) == pytest.approx(known.row(1).value, abs=1)
        return fmean(row.count(top[-1]) > 1 for row in rows), known.costliest(1)

    taken = [1, 2, 3, 4, 12, 5, 6, 7, 13, 12]
    share, costliest = reading(taken, "draw", "discard", "take 3")
    assert share > 0.4 and costliest > 16
    share, costliest = reading([*taken[:-1], 1], "draw", "discard", "take 3")
    assert share < 0.25 and costliest < 8


def test_a_higher_card_waits_while_a_swap_gives_away_an_unknown_one():
    why = explain("swap 0 1 0", estimates(position([_, 9, 2], [1, _, _, _], drawn=11)))
    assert (why.reason, why.aside, why.kept.value) == ("swap", "can-wait", 9)


def test_a_third_high_card_is_worth_taking_although_a_draw_saves_more_at_once():
    view = position([_, _, 11, 11], [_] * 4, top=11)
    advice = Advice("take 0", explain("take 0", estimates(view)))
    assert advice.why.reason == "pair"
    assert "can replace every 11 later" in str(advice_words(advice, view.rules, NAMES))


def test_a_kamikaze_in_hand_is_called_and_named():
    view = position([12, 12, 13, 13], [_] * 4, top=0)
    assert hint(view).move == "cabo"
    assert "kamikaze" in str(hint_words(hint(view), view.rules, NAMES))


@pytest.mark.slow
def test_a_sample_of_hints_breaks_no_rule_of_good_play():
    """`python -m training.audit` does this at full length, with playouts too."""
    sample = (each for number in count() for each in positions(f"test {number}"))
    for view, tracker, _table in islice(sample, 2000):
        advice = advise(view, Pricing(view, MoveEvaluator(tracker.follow(view))))
        assert broken_rule(view, advice) is None, f"{advice}\n{view}"


@pytest.mark.slow
def test_playouts_bear_out_a_hint_and_expose_a_blunder():
    view, tracker = position([13, 13, 1, 2], [_] * 4, top=5, drawn=0), Tracker()
    tracker.follow(view)
    judged = estimates(view), tracker, Table(["expert", "medium"])
    assert gross_loss(hint(view).move, *judged) is None
    last = position([13, 13, 1, 2], [_] * 4, top=5, drawn=0, caller=1)
    assert "replace 0 1" in gross_loss(
        "discard", estimates(last), Tracker(), Table(["expert", "medium"])
    )
    assert broken_rule(last, Advice("discard", Why("discard"))).startswith("throws away")


def test_no_reason_is_left_untested():
    looking, placing = Game(2).view(0), game_after([1, 2], "take 0 1").view(0)
    assert [hint(view).why.reason for view in (looking, placing)] == ["look", "place"]
    assert {"look", "place", *CLEAR, *CLOSE} == set(get_args(Reason))


def test_a_reset_that_gains_nothing_is_no_reason():
    view = replace(CLOSE["draw-reset"][0], rules=Rules(reset_to=99))
    assert explain("draw", estimates(view)).reason == "draw"


def test_a_second_12_is_a_pair_and_not_yet_half_a_kamikaze():
    assert explain("take 3", estimates(position([4, 3, 12, 5], [_] * 4, top=12))).reason == "pair"


def test_a_hint_looks_wrong_only_for_a_clear_gain():
    spared = 0
    for game in played(("medium", "easy"), 3).steps():
        if not game.over and (view := game.view(game.to_move)).phase in ("turn", "drawn"):
            advice, pricing = hint(view), Pricing(view, MoveEvaluator(Tracker().follow(view)))
            known = pricing.estimates
            named = [move for move in pricing.moves if explain(move, known)]
            plain = [move for move in named if not passed_over(parse(move), known)]
            if passed_over(parse(advice.move), known):
                assert all(pricing.cost(move, advice.move) >= 0.5 for move in plain)
            assert all(pricing.cost(advice.move, move) < 0.5 for move in named)
            spared += advice.move in plain and pricing.moves[0] not in plain
    assert spared


def test_a_hint_names_the_next_best_move_and_its_cost():
    view = position([2, 12, 1, 4], [0, 1], 6, 3, caller=1)
    said = str(hint_words(hint(view), view.rules, NAMES))
    assert said.endswith("Next best, at a cost of about 8 points: Exchange slot 4.")


@pytest.mark.slow
def test_stated_chances_come_true():
    """`python -m training.calibrate` does this band by band, at full length."""
    made = [claim for seed in range(25) for claim in claims(f"test {seed}")]
    for about, is_likely in (("calls", True), ("draws", True), ("draws", False)):
        band = [c for c in made if c.about == about and (c.chance > 0.5) == is_likely]
        assert abs(fmean(c.chance - c.came_true for c in band)) < 0.1, about


def test_there_is_no_hint_out_of_turn():
    game = game_after([])
    for seat in (1, None):
        with pytest.raises(CaboError, match="whose move"):
            hint(game.view(seat))


@pytest.mark.parametrize("names", [("expert", "easy"), ("random", "medium", "expert")])
def test_hints_are_legal_and_seldom_alike(names):
    said = []
    for game in played(names, 0, "second-chance").steps():
        if not game.over and (view := game.view(game.to_move)).phase in ("turn", "drawn"):
            advice = hint(view)
            for move in (advice.move, advice.next_best):
                game.copy().play(view.seat, move)
            said.append(str(hint_words(advice, view.rules, names)))
    assert max(map(said.count, said)) < len(said) / 8


def test_review_finds_a_blunder_but_not_a_stand_ins():
    game = game_after([0, 1, 5, 6, 4, 4, 7, 8, 9, 13], "draw", "replace 0")
    record = Record.of(game, NAMES[:2])
    mistake = review(record, 0)[-1]
    assert (mistake.step, mistake.round, mistake.played) == (3, 1, "replace 0")
    assert mistake.advice.move != "replace 0" and 2 < mistake.cost < 30
    for excused in (replace(record, stand_ins=(3,)), replace(record, forfeit=Forfeit(0, "", 3))):
        assert mistake not in review(excused, 0)


def test_a_last_move_costs_no_more_than_the_points_that_it_loses():
    for drawn, move, most in (
        (7, "peek 2", 0),
        (9, "spy 0 0", 0),
        (2, "replace 0", 2),
        (5, "replace 0", 3),
    ):
        top = [0, 0, 3, 3, 2, 1, 2, 1, 13, 6, 7, 6, 8, drawn]
        moves = ("draw", "discard", "draw", "peek 2", "draw", "discard", "draw", "peek 3", "cabo")
        record = Record.of(game_after(top, *moves, "draw", move), NAMES[:2])
        last = sum(len(each.moves) for each in record.rounds) - 1
        assert sum(m.cost for m in review(record, 1) if m.step == last) == pytest.approx(
            most, abs=0.5
        )


@pytest.mark.parametrize(
    ("top", "moves", "kind"),
    [
        ([12, 11, 5, 6, 4, 4, 7, 8, 9], ["cabo"], "calls too early"),
        (
            [4, 4, 7, 8, 9, 9, 5, 6, 13, 1],
            ["cabo", "draw", "replace 0"],
            "keeps a known pair",
        ),
        ([4, 4, 7, 8, 9, 12, 5, 6, 0], ["cabo", "draw"], "leaves a good discard"),
        ([6, 7, 5, 6, 4, 4, 7, 8, 10], ["take 0"], "takes a poor discard"),
        ([1, 12, 5, 6, 4, 4, 7, 8, 13, 0], ["draw", "discard"], "throws away a useful card"),
        ([1, 12, 5, 6, 4, 4, 7, 8, 13, 2], ["draw", "replace 0"], "gives up the wrong card"),
    ],
)
def test_a_mistake_has_its_kind(top, moves, kind):
    seat = 1 if "cabo" in moves[:-1] else 0
    assert review(Record.of(game_after(top, *moves), NAMES[:2]), seat)[-1].kind == kind


def test_review_judges_a_gamble_by_what_was_known_not_by_its_luck():
    lucky, unlucky = (
        game_after([1, 2, *hidden, 4, 4, 7, 8, 9, 10], "draw", "replace 2 3")
        for hidden in ((6, 6), (5, 6))
    )
    reviews = [review(Record.of(game, ["Ana", "Bao"]), 0) for game in (lucky, unlucky)]
    assert reviews[0] == reviews[1]
    assert (reviews[0][-1].played, reviews[0][-1].kind) == ("replace 2 3", "gambles on a set")


def test_review_lists_the_seats_own_moves():
    record = played(["hard", "easy", "random"], 1, "second-chance")
    moves = [move for round_ in record.rounds for move in round_.moves]
    mistakes = review(record, 1)
    assert len(mistakes) > 5
    assert all(moves[m.step] == (1, m.played) for m in mistakes)


def test_review_finds_no_fault_with_expert():
    assert review(played(["expert", "hard"], 2), 0) == []


def test_review_corrects_expert_where_a_hint_would():
    """After the call, `expert` draws, although the 2 on offer would replace its two 5s."""
    [mistake] = review(played(["expert", "easy"], 137, Rules(max_rounds=1)), 0)
    assert (mistake.played, mistake.advice.move) == ("draw", "take 0 3")


def test_review_refuses_a_seat_that_is_not_in_the_record():
    with pytest.raises(CaboError, match="seats 0 to 1"):
        review(Record.of(Game(2), ["Ana", "Bao"]), 2)
