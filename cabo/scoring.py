"""The end of a round (5) and of the game (6)."""

from collections.abc import Sequence

from cabo.rules import Rules

KAMIKAZE = [12, 12, 13, 13]
KAMIKAZE_SUM = sum(KAMIKAZE)

Scores = tuple[int, ...]


def score_round(
    rows: Sequence[Sequence[int]], caller: int | None, rules: Rules
) -> tuple[Scores, int | None]:
    """Return each seat's score, and the seat with a kamikaze, if any."""
    sums = list(map(sum, rows))
    if KAMIKAZE_SUM in sums:
        for seat, row in enumerate(rows):
            if sorted(row) == KAMIKAZE:
                sums = [rules.kamikaze_penalty] * len(rows)
                sums[seat] = 0
                return tuple(sums), seat
    zeros = lowest_scorers(sums, caller, rules)
    if caller is not None:
        is_beaten = beats_caller(sums, caller, rules) is not None
        sums[caller] = sums[caller] + rules.call_penalty if is_beaten else 0
    for seat in zeros:
        sums[seat] = 0
    return tuple(sums), None


def beats_caller(sums: Sequence[int], caller: int, rules: Rules) -> int | None:
    """Return the seat that makes the call fail, if one does."""
    lowest = min(sums)
    if sums[caller] > lowest:
        return sums.index(lowest)
    if rules.caller_loses_ties:
        return next((s for s, each in enumerate(sums) if each == lowest and s != caller), None)
    return None


def lowest_scorers(sums: Sequence[int], caller: int | None, rules: Rules) -> Sequence[int]:
    """Return the seats that score 0 without having called (8.3)."""
    if not rules.lowest_scores_zero:
        return ()
    if caller is not None and beats_caller(sums, caller, rules) is None:
        return ()
    return [seat for seat, each in enumerate(sums) if each == min(sums) and seat != caller]


def next_starter(scores: Scores, starter: int) -> int:
    """Return the first seat with the lowest score, clockwise from this round's starter."""
    return (starter + (scores[starter:] + scores[:starter]).index(min(scores))) % len(scores)


def winners(totals: Scores, last_scores: Scores) -> tuple[int, ...]:
    ranks = list(zip(totals, last_scores, strict=True))
    best = min(ranks)
    return tuple([seat for seat, rank in enumerate(ranks) if rank == best])
