"""Checking a tournament's folder against its secret and the rules."""

from itertools import zip_longest

from cabo import CaboError, Game, Record, files
from cabo.rules import rules_from
from cabo_tournaments.plan.selection import Lineup
from cabo_tournaments.rating.standings import FORMAT, Standings, shared_ranks, summarise
from cabo_tournaments.store.folder import STANDINGS, Tournament
from cabo_tournaments.store.results import GameResult, seat_results

_COUNTED = ("games", "wins", "forfeits", "calls", "calls_won", "mean_round_score", "against")


def verify(tournament: Tournament, announced_hash: str | None = None) -> Standings:
    """Work out the standings afresh, and raise at the first thing that does not hold."""
    plan = tournament.plan
    if tournament.secret.hash != plan.secret_hash:
        raise CaboError("The secret does not match its hash: one of them was changed.")
    if announced_hash and announced_hash.strip().lower() != plan.secret_hash:
        raise CaboError(
            f"The secret's hash is {plan.secret_hash}, not the announced one. "
            "--hash takes all 64 digits of the hash that was shown at the start."
        )
    tournament.check_entries()
    with tournament.store() as store:
        finished = store.finished_batches()
        planned = (
            (batch.first_game + index, deal, batch.seating)
            for batch in plan.schedule.batches()
            if batch.number in finished
            for index, deal in enumerate(batch.deals)
        )
        for wanted, game in zip_longest(planned, store.games()):
            if not wanted or (game and game.number < wanted[0]):
                raise CaboError(f"Game {game.number} is not in the schedule.")
            if not game or game.number != wanted[0]:
                raise CaboError(f"Game {wanted[0]} is missing.")
            try:
                _verify_game(tournament, game, *wanted[1:])
            except CaboError as error:
                raise CaboError(f"Game {game.number} was changed. {error}") from None
        standings = summarise(tournament, store)
    path = tournament.folder / STANDINGS
    if path.exists():
        _compare(files.read_json(path, FORMAT, Standings, limit=None), standings)
    return standings


def _verify_game(tournament: Tournament, stored: GameResult, deal: int, seating: Lineup) -> None:
    record, rules = stored.record, tournament.plan.settings.rules
    names = [tournament.names[bot] for bot in seating]
    if (stored.deal, record.players, rules_from(record.rules)) != (deal, names, rules):
        raise CaboError("Its deal, its players or its rules are not the scheduled ones.")
    game = Game(len(seating), rules, tournament.secret.deal(deal))
    for played in record.rounds:
        for seat, move in played.moves:
            game.play(seat, move)
    dealt = Record.of(game, names)
    if (dealt.starter, dealt.rounds) != (record.starter, record.rounds):
        raise CaboError("Its decks do not come from the secret.")
    if record.stand_ins:
        raise CaboError("It has moves for an absent person, which no tournament has.")
    plays_on = tournament.plan.has_stand_in
    if not game.over and (plays_on or not record.forfeit):
        raise CaboError("It stops before the end.")
    is_late = game.over and not plays_on and tournament.plan.format > 1
    if any(is_late or (forfeit.step is not None) != plays_on for forfeit in record.forfeits):
        raise CaboError("Its forfeit does not follow this tournament's rules.")
    if seat_results(game, record, seating) != stored.seats:
        raise CaboError("Its stored result is not what its moves give.")


def _compare(published: Standings, found: Standings) -> None:
    for name in ("games", "results_hash", "secret_hash", "practice", "unconfined", "latecomers"):
        if getattr(published, name) != getattr(found, name):
            raise CaboError(f"{STANDINGS} and the stored games disagree about {name}.")
    rows = published.standings
    # Standings that were stored before 1.2 give equal ratings successive ranks.
    rankings = (shared_ranks([row.rating for row in rows]), list(range(1, len(rows) + 1)))
    is_in_order = [row.bot for row in rows] == [row.bot for row in found.standings]
    if not is_in_order or [row.rank for row in rows] not in rankings:
        raise CaboError(f"{STANDINGS} does not rank the bots as the games do.")
    for theirs, ours in zip(published.standings, found.standings):
        counts_agree = all(getattr(theirs, name) == getattr(ours, name) for name in _COUNTED)
        # Another NumPy may resample differently, so the intervals are recomputed, not compared.
        if not counts_agree or abs((theirs.rating or 0) - (ours.rating or 0)) > 1:
            raise CaboError(f"{STANDINGS} is not what the games give for {ours.bot}.")
