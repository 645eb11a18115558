import pytest

from cabo import CaboError, Game, Record
from cabo.deck import stacked
from cabo_bots.builtin import built_in
from cabo_bots.coach import Advice, hint, review


def game_after(top, *moves):
    game = Game(2, seed=0, decks=[stacked(*top)])
    for move in ("look 0 1", "look 0 1", *moves):
        game.play(game.to_move, move)
    return game


def played(names, seed, rules="standard"):
    game, bots = Game(len(names), rules, seed), [built_in(name, seed) for name in names]
    while not game.over:
        game.play(game.to_move, bots[game.to_move].act(game.view(game.to_move)))
    return Record.of(game, names)


def test_a_known_pair_of_high_cards_goes_for_a_low_one():
    game = game_after([4, 4, 7, 8, 9, 9, 5, 6, 13, 1], "cabo", "draw")
    assert hint(game.view(1)) == Advice("replace 0 1", "set")


def test_there_is_no_hint_out_of_turn():
    game = game_after([])
    for seat in (1, None):
        with pytest.raises(CaboError, match="whose move"):
            hint(game.view(seat))


@pytest.mark.parametrize("names", [("expert", "easy"), ("random", "medium", "expert")])
def test_hints_are_legal_and_their_reasons_true(names):
    given = set()
    for seed in range(3):
        for game in played(names, seed).steps():
            if game.over:
                break
            view = game.view(game.to_move)
            advice = hint(view)
            game.copy().play(view.seat, advice.move)
            verb, *numbers = advice.move.split()
            numbers = list(map(int, numbers))
            row = view.rows[view.seat]
            new = view.discards[-1] if verb == "take" else view.drawn
            given.add(advice.reason)
            match advice.reason:
                case "look" | "draw" | "discard" | "peek" | "spy":
                    assert verb == advice.reason
                case "call-lowest" | "call-now":
                    assert verb == "cabo"
                case "set":
                    assert len(numbers) > 1 and len({row[slot] for slot in numbers}) == 1
                case "lower":
                    assert new < row[numbers[0]]
                case "unknown":
                    assert row[numbers[0]] is None
                case "swap-lower":
                    assert view.rows[numbers[1]][numbers[2]] < row[numbers[0]]
    assert {"look", "draw", "call-lowest", "set", "lower", "unknown", "peek", "pair"} <= given


def test_review_finds_a_blunder():
    game = game_after([0, 1, 5, 6, 4, 4, 7, 8, 9, 13], "draw", "replace 0")
    [mistake] = review(Record.of(game, ["Ana", "Bao"]), 0, most=1)
    assert (mistake.step, mistake.round, mistake.played) == (3, 1, "replace 0")
    assert mistake.advice.move != "replace 0"
    assert 2 < mistake.cost < 30


def test_review_judges_a_gamble_by_what_was_known_not_by_its_luck():
    lucky, unlucky = (
        game_after([1, 2, *hidden, 4, 4, 7, 8, 9, 10], "draw", "replace 2 3")
        for hidden in ((6, 6), (5, 6))
    )
    reviews = [review(Record.of(game, ["Ana", "Bao"]), 0) for game in (lucky, unlucky)]
    assert reviews[0] == reviews[1]
    assert reviews[0][0].played == "replace 2 3"


def test_review_lists_the_seats_own_moves_costliest_first():
    record = played(["hard", "easy", "random"], 1, "second-chance")
    moves = [move for round_ in record.rounds for move in round_.moves]
    mistakes = review(record, 1, most=5)
    assert len(mistakes) == 5
    assert [m.cost for m in mistakes] == sorted((m.cost for m in mistakes), reverse=True)
    assert all(moves[m.step] == (1, m.played) for m in mistakes)


def test_review_finds_no_fault_with_expert():
    assert review(played(["expert", "hard"], 2), 0) == []


def test_review_refuses_a_seat_that_is_not_in_the_record():
    with pytest.raises(CaboError, match="seats 0 to 1"):
        review(Record.of(Game(2), ["Ana", "Bao"]), 2)
