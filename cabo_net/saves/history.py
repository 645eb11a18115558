"""Past games and each player's record, worked out from the saved records."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

import msgspec

from cabo import CaboError, Record, files
from cabo.scoring import beats_caller
from cabo.text import clean_name, distinct_names, matching_key
from cabo_net import home
from cabo_net.saves.save import records

FORMAT = 2
INDEX = "history.json"


class PastGame(msgspec.Struct, frozen=True):
    """A finished game. The lists go by seat."""

    file: str
    date: datetime
    rules: str
    rounds: int
    players: list[str]
    winners: list[str]
    """A seat that a stand-in won for is not among them."""
    totals: list[int]
    points: list[int]
    """The sum of the round scores, which no reset lowers."""
    calls: list[int]
    calls_won: list[int]
    stood_in_for: list[str] = []
    """The players whose game this is not, since a stand-in finished it or played most of it."""


class HeadToHead(msgspec.Struct):
    """The games with one opponent. Those that neither won went to a third player."""

    games: int = 0
    wins: int = 0
    losses: int = 0


class PlayerRecord(msgspec.Struct):
    """One name's sums over all its games."""

    name: str
    games: int = 0
    wins: int = 0
    calls: int = 0
    calls_won: int = 0
    rounds: int = 0
    points: int = 0
    mean_round_score: float = 0.0
    against: dict[str, HeadToHead] = {}


class History(msgspec.Struct, frozen=True):
    """What `cabo history` shows."""

    games: list[PastGame]
    """Newest first."""
    players: list[PlayerRecord]


class _Known(msgspec.Struct, frozen=True):
    stamp: tuple[int, int]
    digest: str = ""
    game: PastGame | None = None


class _Index(msgspec.Struct, frozen=True):
    """Spares the replays. It is made anew whenever it cannot be read."""

    format: int
    files: dict[str, _Known]


def history() -> History:
    games = past_games()
    return History(games, player_records(games))


def past_games() -> list[PastGame]:
    """List the finished games, each once, though its host and its guests each keep a record."""
    path, old, is_outdated = home.folder("") / INDEX, {}, False
    with suppress(CaboError):
        index = files.read_json(path, FORMAT, _Index)
        is_outdated = index.format < FORMAT
        old = {
            file: known
            for file, known in index.files.items()
            if not (is_outdated and _may_have_stand_ins(Path(file)))
        }
    known = dict(_scan(old))
    if known != old or is_outdated:
        with suppress(OSError, UnicodeError):
            files.write_private(path, msgspec.json.encode(_Index(FORMAT, known)))
    games = {each.digest: each.game for each in known.values() if each.game}
    return sorted(games.values(), key=lambda game: game.date, reverse=True)


def player_records(games: Iterable[PastGame]) -> list[PlayerRecord]:
    """Sum up each player, most games first. A name's letter case and accents do not count."""
    players: dict[str, PlayerRecord] = {}
    for game in games:
        seated = [players.setdefault(matching_key(n), PlayerRecord(n)) for n in game.players]
        won = [name in game.winners for name in game.players]
        present = [(n, p) for n, p in enumerate(seated) if game.players[n] not in game.stood_in_for]
        for seat, player in present:
            player.games, player.wins = player.games + 1, player.wins + won[seat]
            player.calls += game.calls[seat]
            player.calls_won += game.calls_won[seat]
            player.rounds += game.rounds
            player.points += game.points[seat]
            player.mean_round_score = round(player.points / player.rounds, 2)
            for other, opponent in present:
                if other != seat:
                    met = player.against.setdefault(opponent.name, HeadToHead())
                    met.games, met.wins = met.games + 1, met.wins + won[seat]
                    met.losses += won[other] and not won[seat]
    return sorted(players.values(), key=lambda player: (-player.games, -player.wins))


def _may_have_stand_ins(record: Path) -> bool:
    """Return whether to reread a game: an index of format 1 credits stand-ins' games to people."""
    try:
        return b'"stand_ins"' in record.read_bytes()
    except OSError:
        return True


def _scan(old: dict[str, _Known]) -> Iterator[tuple[str, _Known]]:
    for path in sorted(records()):
        with suppress(OSError):
            status, known = path.stat(), old.get(str(path))
            stamp = (status.st_mtime_ns, status.st_size)
            try:
                yield str(path), known if known and known.stamp == stamp else _read(path, stamp)
            except CaboError as error:
                home.warn(f"{path} is left out of the history. {error}")


def _read(path: Path, stamp: tuple[int, int]) -> _Known:
    record = Record.from_json(files.read_text(path, is_ours=True), str(path))
    view = record.replay(seed=0).view(None)
    if not view.winners:
        return _Known(stamp)
    names = distinct_names(clean_name(name, 40) for name in record.players)
    calls, calls_won = [0] * len(names), [0] * len(names)
    for end in view.events:
        if end.rows and (caller := end.caller) is not None:
            is_lowest = beats_caller(list(map(sum, end.rows)), caller, view.rules) is None
            calls[caller] += 1
            calls_won[caller] += is_lowest if end.kamikaze is None else end.kamikaze == caller
    absent = record.seats_played_by_stand_ins()
    game = PastGame(
        file=str(path),
        date=datetime.fromtimestamp(stamp[0] / 1e9).astimezone(),
        rules=view.rules.name,
        rounds=len(view.scores),
        players=names,
        winners=[names[seat] for seat in view.winners if seat not in absent],
        totals=list(view.totals),
        points=list(map(sum, zip(*view.scores))),
        calls=calls,
        calls_won=calls_won,
        stood_in_for=[names[seat] for seat in sorted(absent)],
    )
    played = msgspec.json.encode((names, record.rounds))
    return _Known(stamp, sha256(played).hexdigest()[:16], game)
