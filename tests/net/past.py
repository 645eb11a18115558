"""Finished games, for a history."""

from cabo import Game, Record
from cabo_bots.builtin import built_in


def won_against(name, seed, winner="Ana"):
    for attempt in range(99):
        game, bots = Game(2, seed=f"{seed} {attempt}"), [built_in(n, 0) for n in ("hard", "easy")]
        while not game.over:
            game.play(game.to_move, bots[game.to_move].act(game.view(game.to_move)))
        if game.winners == [0]:
            break
    return Record.of(game, [winner, name])
