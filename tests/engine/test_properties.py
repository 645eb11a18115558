"""What holds in every game, tried on seeded games with every kind of move."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cabo
from any_rules import any_rules
from cabo.card import VALUE
from cabo.effects import looked_at, rearrange, without_secret
from cabo.rules import PRESETS

games = given(
    players=st.integers(2, 6),
    rules=st.sampled_from(list(PRESETS)) | st.integers(0, 2**32).map(any_rules),
    seed=st.integers(0, 2**32),
)
quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


def wild_move(view, rng):
    """Any legal move, with few calls and with sets of slots that `options` does not list."""
    verb = {"turn": "take" if view.discards else None, "drawn": "replace"}.get(view.phase)
    size = len(view.rows[view.seat])
    if verb and rng.random() < 0.15:
        slots = rng.sample(range(size), rng.randint(1, min(size, 4)))
        return f"{verb} {' '.join(map(str, slots))}"
    if view.phase == "turn" and rng.random() < 0.7:
        return "draw"
    return rng.choice(view.options)


def positions(players, rules, seed):
    game, rng = cabo.Game(players, rules, seed), random.Random(seed)
    while not game.over:
        yield game
        game.play(game.to_move, wild_move(game.view(game.to_move), rng))
    yield game


def all_views(game):
    return [game.view(seat) for seat in (None, *range(game.players))]


@quick
@games
def test_the_52_cards_are_always_all_there(players, rules, seed):
    for game in positions(players, rules, seed):
        now = game._round
        held = [now.hand[VALUE]] if now.hand else []
        in_rows = [card[VALUE] for row in now.rows for card in row]
        assert Counter([*in_rows, *held, *now.deck, *now.discards]) == Counter(cabo.DECK)


@quick
@games
def test_every_listed_option_is_accepted(players, rules, seed):
    for game in positions(players, rules, seed):
        for seat in range(players):
            options = game.view(seat).options
            assert options or seat != game.to_move
            for move in options:
                game.copy().play(seat, move)


@quick
@games
@pytest.mark.slow
def test_a_move_is_listed_or_a_set_of_slots_or_changes_nothing(players, rules, seed):
    rng = random.Random(seed)
    verbs = "look draw take cabo discard replace peek spy swap left right pass"
    for game in positions(players, rules, seed):
        before = all_views(game)
        for _ in range(6):
            seat = rng.choice([game.to_move, game.to_move, rng.randint(-1, players)])
            verb = rng.choice(verbs.split())
            numbers = [str(rng.randint(-1, 5)) for _ in range(rng.randint(0, 3))]
            move, trial = " ".join([verb, *numbers]), game.copy()
            try:
                trial.play(seat, move)
            except cabo.IllegalMove:
                assert all_views(trial) == before
                assert cabo.Record.of(trial, "") == cabo.Record.of(game, "")
            else:
                is_set = verb in ("look", "take", "replace") and len(numbers) > 1
                assert is_set or move in game.view(seat).options
        assert all_views(game) == before


@quick
@games
def test_a_record_replays_to_the_same_game(players, rules, seed):
    for count, game in enumerate(positions(players, rules, seed)):
        if count % 17 == 0 or game.over:
            text = cabo.Record.of(game, list("ABCDEF")[:players]).to_json()
            assert all_views(cabo.Record.from_json(text).replay()) == all_views(game)


@quick
@games
def test_changing_the_cards_that_a_seat_has_not_seen_never_changes_its_view(players, rules, seed):
    """Follows which cards were seen from the rules alone, by each card's place in the deck."""
    rng = random.Random(seed)
    viewer = rng.choice([None, *range(players)])
    rows = [list(range(4 * seat, 4 * seat + 4)) for seat in range(players)]
    top, hand, seen, pile = 4 * players + 1, None, {4 * players}, [4 * players]
    game = cabo.Game(players, rules, seed)
    deck, moves = game.history()[1][0][0], []
    while True:
        seat = game.to_move
        move = wild_move(game.view(seat), rng)
        game.play(seat, move)
        if game.scores or game.reshuffles(1):
            return
        moves.append((seat, move))
        verb, *numbers = move.split()
        numbers, row, secret = list(map(int, numbers)), rows[seat], []
        if verb == "draw":
            hand, top, secret = top, top + 1, [top]
        elif verb in ("look", "peek"):
            secret = [row[slot] for slot in numbers]
        elif verb == "spy":
            secret = [rows[numbers[0]][numbers[1]]]
        elif verb == "swap":
            mine, other, slot = numbers
            row[mine], rows[other][slot] = rows[other][slot], row[mine]
        elif verb in ("left", "right"):
            row.insert(0 if verb == "left" else len(row), hand)
            if game.view(None).phase == "place":
                hand, top = top, top + 1
        elif verb in ("take", "replace"):
            hand = pile.pop() if verb == "take" else hand
            picked = [row[slot] for slot in numbers]
            seen.update(picked)
            if len({deck[place] for place in picked}) == 1:
                pile += picked
                row[numbers[0]] = hand
                row[:] = [place for place in row if place not in picked]
            elif game.rules.after_miss == "discard":
                pile.append(hand)
        if verb in ("discard", "peek", "spy", "swap"):
            pile.append(hand)
        seen.update(pile, secret if seat == viewer else ())

        view = game.view(viewer)
        assert view.rows == tuple(tuple(deck[p] if p in seen else None for p in r) for r in rows)
        hidden = [deck[place] for place in range(52) if place not in seen]
        rng.shuffle(hidden)
        other_deck = [deck[place] if place in seen else hidden.pop() for place in range(52)]
        twin = cabo.Game(players, rules, decks=[other_deck])
        for earlier in moves:
            twin.play(*earlier)
        assert twin.view(viewer) == view


@quick
@games
def test_a_game_made_from_a_view_gives_back_that_view(players, rules, seed):
    rng = random.Random(seed)
    for game in positions(players, rules, seed):
        view = game.view(rng.choice([None, *range(players)]))
        assert cabo.Game.from_view(view, seed).view(view.seat) == view


@quick
@games
def test_a_game_made_with_the_true_cards_plays_on_like_the_real_one(players, rules, seed):
    rng = random.Random(seed)
    for game in positions(players, rules, seed):
        if game.over or rng.random() < 0.8:
            continue
        real, now, viewer = game.copy(), game._round, rng.randrange(players)
        made = cabo.Game.from_view(
            real.view(viewer),
            rows=now.layers[VALUE],
            deck=now.deck[::-1],
            drawn=now.hand and now.hand[VALUE],
        )
        while len(real.scores) == len(game.scores):
            assert made.view(viewer) == real.view(viewer)
            seat = real.to_move
            assert made.view(seat).options == real.view(seat).options
            move = wild_move(real.view(seat), rng)
            made.play(seat, move)
            real.play(seat, move)
            if real.reshuffles(game.round) != game.reshuffles(game.round):
                break  # From here on, each has a deck of its own.
        assert made.totals == real.totals


@quick
@games
def test_an_events_effects_are_what_the_move_did(players, rules, seed):
    before = None
    for game in positions(players, rules, seed):
        view, (rows, hand) = game.view(None), game.open_cards()
        if before and view.events[-1].move != "round-end":
            event = view.events[-1 - (view.events[-1].move == "reshuffle")]
            old_view, old_rows, old_hand = before
            moved = list(map(list, old_rows))
            rearrange(moved, event, (0, *old_view.discards)[-1] if old_hand is None else old_hand)
            assert moved == list(map(list, rows))
            for owner, slot in looked_at(event):
                assert event.seat in view.seen_by[owner][slot]
            assert without_secret(game.view(event.seat).events[0]) == event
        before = view, rows, hand
