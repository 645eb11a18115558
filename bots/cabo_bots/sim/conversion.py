"""From the engine's views to flat rounds, from flat games to records, and moves both ways."""

from collections.abc import Sequence

from cabo import Game, Record, Rules, View
from cabo.moves import parse, write
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g


def flatten(view: View) -> f.Flat:
    """Return the round as the view's seat knows it."""
    rules, players = view.rules, len(view.rows)
    flat = [0] * f.place(players, 0)
    flat[f.PLAYERS], flat[f.TURNS], flat[f.DECK_SIZE] = players, view.turns, view.deck_size
    flat[f.CALLER] = f.NONE if view.caller is None else view.caller
    flat[f.PHASE], flat[f.STARTER] = f.PHASES.index(view.phase), view.starter
    flat[f.MOVER] = f.NONE if view.to_move is None else view.to_move
    flat[f.HAND] = _hand(view) if view.phase in ("drawn", "place") else f.NONE
    flat[f.PENALTY_DUE] = int(view.penalty_due)
    flat[f.MISSED_STAY_UP] = int(rules.failed_cards_stay_up)
    flat[f.BAD_MISS_BY_VALUES] = int(rules.bad_miss == "values")
    flat[f.TAKEN_GO_DOWN] = int(not rules.taken_cards_stay_up)
    flat[f.MISS_DISCARDS] = int(rules.after_miss == "discard")
    flat[f.RESHUFFLES] = int(rules.empty_deck == "reshuffle")
    flat[f.LOWEST_SCORES_ZERO] = int(rules.lowest_scores_zero)
    flat[f.RESETS_AGAIN] = int(rules.reset_times == "always")
    flat[f.CALLER_LOSES_TIES] = int(rules.caller_loses_ties)
    flat[f.CALLER_LOCKED] = int(rules.caller_locked)
    flat[f.ROUNDS_LEFT] = max(0, rules.max_rounds - len(view.scores))
    flat[f.LIMIT], flat[f.RESET_TO] = rules.score_limit, rules.reset_to
    flat[f.RESET_EXACTLY] = int(rules.reset_when == "exactly")
    flat[f.ENDS_AT] = rules.score_limit + (rules.end_when == "over")
    flat[f.CALL_PENALTY], flat[f.KAMIKAZE_PENALTY] = rules.call_penalty, rules.kamikaze_penalty
    flat[f.PILE_SIZE] = len(view.discards)
    flat[f.PILE : f.PILE + len(view.discards)] = view.discards
    for seat, row in enumerate(view.rows):
        flat[f.TOTALS + seat] = view.totals[seat]
        flat[f.RESET_USED + seat] = int(view.reset_used[seat])
        flat[f.SIZES + seat] = len(row)
        for slot, value in enumerate(row):
            card = f.HIDDEN if value is None else value
            card |= sum(map(f.seen_bit, view.seen_by[seat][slot]))
            flat[f.place(seat, slot)] = card | (f.FACE_UP if view.face_up[seat][slot] else 0)
    return flat


def _hand(view: View) -> int:
    """Return the card in hand. While it is being placed, the last move tells where it came from."""
    card = f.HIDDEN if view.drawn is None else view.drawn
    verb = parse(view.events[-1].move).verb if view.phase == "place" else "draw"
    if verb == "take":
        return card | f.SEEN_BY_ALL | (f.FACE_UP if view.rules.taken_cards_stay_up else 0)
    return card if verb in ("left", "right") else card | f.seen_bit(view.to_move or 0)


def read_move(text: str) -> int:
    move = parse(text)
    slot, *others = move.slots or (0,)
    rest = f.place(*move.target) if move.target else sum(1 << other for other in others)
    return f.pack(f.VERBS.index(move.verb), slot, rest)


def write_move(move: int) -> str:
    verb, slot, rest = f.unpack(move)
    numbers = [slot] if verb in (f.TAKE, f.REPLACE, f.PEEK, f.SWAP, f.LOOK) else []
    if verb in (f.SPY, f.SWAP):
        numbers += divmod(rest - f.ROWS, f.ROW)
    else:
        numbers += [other for other in range(rest.bit_length()) if rest >> other & 1]
    return write(f.VERBS[verb], *numbers)


def record_of(names: Sequence[str], rules: Rules, seed: int, moves: Sequence[int]) -> Record:
    """Play a flat game again from its seed, to learn its decks, and have the engine record it."""
    flat, players = [0] * g.GAME_SIZE, len(names)
    flat[g.SHUFFLES] = seed
    g.start_game(flat, flatten(Game(players, rules).view(0)))

    def deck(size: int) -> list[int]:
        return flat[g.DECK : g.DECK + size][::-1]

    starter, seats, decks = flat[f.STARTER], [], [deck(g.CARDS)]
    reshuffles: list[list[list[int]]] = [[]]
    for move in moves:
        seats.append(flat[f.MOVER])
        cards_left = flat[f.DECK_SIZE]
        g.make_move(flat, flat[f.MOVER], move)
        if flat[f.DECK_SIZE] > cards_left:
            reshuffles[-1].append(deck(flat[f.DECK_SIZE]))
        if flat[f.PHASE] == f.OVER and not g.next_round(flat):
            decks.append(deck(g.CARDS))
            reshuffles.append([])
    game = Game(players, rules, decks=decks, starter=starter, reshuffles=reshuffles)
    for seat, move in zip(seats, moves):
        game.play(seat, write_move(move))
    return Record.of(game, names)
