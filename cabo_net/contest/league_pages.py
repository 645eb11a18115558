"""A league's pages. Only those under a person's own link hold output, faults or games."""

from typing import NamedTuple

import segno
from markupsafe import Markup
from msgspec.structs import replace

from cabo import Record
from cabo.record import Forfeit
from cabo_bots.authoring.retrace import fault_move
from cabo_bots.child.fault import without_folders
from cabo_net.contest.rendering import Scale, render, replay_of
from cabo_net.contest.standings_words import game_title, isolated
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.web.links import Link
from cabo_net.words.language import ENGLISH
from cabo_net.words.rules import differences
from cabo_tournaments.entries.service import FINGERPRINT_DIGITS
from cabo_tournaments.entries.times import has_passed, when
from cabo_tournaments.league.config import Person
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.results import Version
from cabo_tournaments.league.snapshot import Snapshot
from cabo_tournaments.store.database import Outcome
from cabo_tournaments.store.results import GameResult
from cabo_tournaments.study.findings import findings, review_game

GAMES_A_PAGE, REVIEWED_GAMES, FORFEITS_READ, OPPONENTS_LISTED = 20, 20, 50, 40
RECEIPTS_LISTED = 5


class Wanted(NamedTuple):
    """Which of a person's games to list."""

    version: int | None = None
    outcome: Outcome | None = None
    before: int = 2**62


class Pages:
    """A league's pages. Each method gives a whole one, or None if there is none such."""

    def __init__(self, league: League, board: Link, secure: Link, lan_address: str) -> None:
        """Make pages for the `board`'s address. Private ones are under `secure`."""
        self._league, self.secure, address = league, secure, f"{board}/"
        self._shown: tuple[Ladder, Ladder] | None = None
        code = segno.make_qr(address).svg_inline(omitsize=True, light="#fff", title=address)
        self._common = {
            "title": league.folder.resolve().name,
            "root": board.path,
            "address": address,
            "entry_address": address if league.config().public_url else lan_address,
            "code": Markup(code),
        }

    def submit(self, now: Snapshot, problem: str, form_key: str) -> str:
        """Render the form for signing in, or with a key the one for uploading."""
        facts = {"problem": problem, "form_key": form_key, "has_roster": now.config.has_roster}
        return render("submit.html", **self._common, **facts)

    def board(self, now: Snapshot, is_idle: bool) -> str:
        rows, deadline = self._public(now).rows, now.ledger.deadline
        return render(
            "board.html",
            **self._common,
            rows=rows,
            scale=Scale.spanning([row for row in rows if not row.provisional]),
            anchors=now.config.anchors,
            games=now.ladder.games,
            rules=now.config.rules.name,
            differences=ENGLISH(differences(now.config.rules)),
            deadline=deadline and when(deadline),
            is_closed=has_passed(deadline),
            is_idle=is_idle,
            has_roster=now.config.has_roster,
            has_aliases=bool(now.config.aliases),
        )

    def public(self, now: Snapshot, name: str) -> str | None:
        if not any(version.name == name for version in self._public(now).current):
            return None
        return render("person.html", **self._about(self._public(now), name), private=None)

    def private(self, now: Snapshot, person: Person, wanted: Wanted, form_key: str) -> str | None:
        """Render a person's own page. It has the form for uploading only with a `form_key`."""
        ladder = self._public(now)
        own = _own_versions(ladder, person)
        listed = [v for v in own if wanted.version in (None, v.number)]
        version = next((v for v in listed if v in ladder.current), listed[-1] if listed else None)
        personal = {
            "name": person.name,
            "alias": "" if now.config.real_names else person.alias,
            "sent": self._sent(now, person),
            "has_token": bool(person.token),
            "form_key": form_key,
        }
        if not version:
            page = render("waiting.html", **self._common, **personal)
            return page if wanted.version is None else None
        with self._league.results() as results:
            games = results.latest(version.id, GAMES_A_PAGE + 1, wanted.before, wanted.outcome)
            forfeits = (
                results.latest(version.id, FORFEITS_READ, outcome="forfeit")
                if version.tally.forfeits
                else []
            )
        labels = self._labels(now, person)
        faults = {game.forfeit_of(version.id): game for game in reversed(forfeits)}
        private = {
            "home": self._home(person),
            "version": version,
            "own": [each.number for each in own],
            "outcome": wanted.outcome,
            "games": {
                game.number: _outcome(game, version, labels) for game in games[:GAMES_A_PAGE]
            },
            "older": games[GAMES_A_PAGE - 1].number if games[GAMES_A_PAGE:] else None,
            "faults": [(why, g, fault_move(g.record)) for why, g in list(faults.items())[-5:]],
        }
        return render(
            "person.html", **self._about(ladder, version.name) | personal, private=private
        )

    def game(self, now: Snapshot, person: Person, number: int, version: int | None) -> str | None:
        """Render a game. If both versions are theirs, the seat is `version`'s, or the newer's."""
        own = [
            each.id for each in _own_versions(now.ladder, person) if version in (None, each.number)
        ]
        with self._league.results() as results:
            game = next(results.games(number=number), None)
            seats = {each.bot: n for n, each in enumerate(game.seats if game else ())}
            seat = next((seats[each] for each in reversed(own) if each in seats), None)
            if not game or seat is None:
                return None
            printed = next(results.prints(game.seats[seat].bot, range(number, number + 1)), None)
        prints = {seat: printed.by_move} if printed else {}
        known = self._labels(now, person)
        labels = {each.bot: known[each.bot] for each in game.seats}
        title, record = game_title(game, labels), replace(game.record, players=[*labels.values()])
        study = ReplayOptions(_as_seen_by(record, seat), seat, coach=True, prints=prints)
        return render(
            "game.html",
            **self._common,
            heading=title,
            home=self._home(person),
            record=study.record.to_json().decode(),
            trace=without_folders(game.trace) if game.seats[seat].forfeit else "",
            fault_move=fault_move(game.record) if game.seats[seat].forfeit else None,
            replay=replay_of(study) | {"number": number, "title": title},
        )

    def review(self, now: Snapshot, person: Person, number: int) -> str | None:
        version = next((v for v in _own_versions(now.ladder, person) if v.number == number), None)
        if not version:
            return None
        with self._league.results() as results:
            latest = results.latest(version.id, 10 * REVIEWED_GAMES)
        # A whole meeting with a rival who fails at once would leave the coach nothing to read.
        games = [g for g in latest if not any(s.forfeit for s in g.seats if s.bot != version.id)]
        games = games[:REVIEWED_GAMES]
        found = findings(review_game((game, version.id)) for game in games)
        home = self._home(person)
        return render(
            "review.html", **self._common, home=home, version=version, games=len(games), found=found
        )

    def _public(self, now: Snapshot) -> Ladder:
        """Return the ladder with aliases in place of names."""
        if not (shown := self._shown) or shown[0] is not now.ladder:
            shown = self._shown = now.ladder, now.ladder.renamed(now.config.aliases)
        return shown[1]

    def _labels(self, now: Snapshot, person: Person) -> dict[int, str]:
        """Label every version for one person, who is shown no real name but their own."""
        versions = (*self._public(now).versions.values(), *_own_versions(now.ladder, person))
        return {version.id: version.label for version in versions}

    def _home(self, person: Person) -> str:
        return f"{self.secure.path}/private/{person.link}"

    def _sent(self, now: Snapshot, person: Person) -> dict[str, object]:
        """Say what became of a person's last submissions, and until when they may send more."""
        receipts = self._league.inbox.spool.receipts(person.entry, person.owner)
        deadline = now.ledger.deadline_of(person.owner)
        claim = now.ledger.claim(person.entry)
        return {
            "known": claim.versions if claim else 0,
            "counted": now.ledger.counted(claim) if claim else 0,
            "why_not": "was removed" if claim and claim.is_removed else "came after your deadline",
            "deadline": deadline and when(deadline),
            "is_closed": has_passed(deadline),
            "receipts": [
                (when(each.arrived, seconds=True), each.fingerprint[:FINGERPRINT_DIGITS], each)
                for each in reversed(receipts[-RECEIPTS_LISTED:])
            ],
        }

    def _about(self, ladder: Ladder, name: str) -> dict[str, object]:
        versions = ladder.by_name[name]
        shown = next((each for each in ladder.current if each.name == name), versions[-1])
        rows, old = [ladder.row(version) for version in reversed(versions)], ladder.previous(shown)
        scores = ladder.opponents(shown.id)
        met = [ladder.versions[n] for n in sorted(scores, key=lambda n: -scores[n].games)]
        met = sorted(
            met[:OPPONENTS_LISTED], key=lambda each: ladder.rating(each) or (), reverse=True
        )
        return self._common | {
            "name": name,
            "row": ladder.row(shown),
            "rows": rows,
            "rank": next((row.rank for row in ladder.rows if row.bot == name), None),
            "scale": Scale.spanning([row for row in rows if not row.provisional] or rows),
            "verdict": old and ladder.compare(shown, old),
            "duel": old and scores.get(old.id),
            "opponents": [(each.label, *scores[each.id]) for each in met],
        }


def _outcome(game: GameResult, version: Version, labels: dict[int, str]) -> str:
    own, other = sorted(game.seats, key=lambda seat: seat.bot != version.id)
    result = {1.0: "won", 0.0: "lost"}.get(own.share, "drew")
    how = "by forfeit" if own.forfeit or other.forfeit else f"{own.total}–{other.total}"
    return f"Game {game.number}: {result} {how} against {isolated(labels[other.bot])}"


def _own_versions(ladder: Ladder, person: Person) -> list[Version]:
    versions = ladder.versions.values()
    return [each for each in versions if (each.entry, each.owner) == (person.entry, person.owner)]


def _as_seen_by(record: Record, seat: int) -> Record:
    """Hide the reason for another's forfeit, which may quote its source or its output."""
    forfeit = record.forfeit
    if forfeit and forfeit.seat != seat:
        return replace(record, forfeit=Forfeit(forfeit.seat, forfeit.reason.partition(":")[0]))
    return record
