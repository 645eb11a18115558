"""A saved table: its record, and a private file beside it."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from cabo import CaboError, Record, files
from cabo.text import quoted
from cabo_net import home
from cabo_net.output import tell
from cabo_net.saves.setup import FORMAT, Setup

SUFFIX = ".private"
LAST_TABLE = "last-table.json"
MAX_ELSEWHERE = 1000


class LastTable(msgspec.Struct):
    """The file that says where this user's games were saved."""

    format: int
    path: str
    elsewhere: list[str] = []
    """The records that were saved outside the user's own folder, oldest first."""


class Save:
    """The two files of one table, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path, self._private = path, path.with_name(path.name + SUFFIX)
        self._lock: FileLock | None = None
        self.displaced: Path | None = None

    @classmethod
    def in_home(cls, tag: str) -> "Save":
        """Return the user's own save with this tag, which need not exist yet."""
        folder = home.folder("games")
        new = folder / f"{datetime.now():%Y-%m-%d-%H%M}-{tag}.json"
        return cls(next(folder.glob(f"*-{tag}.json"), new))

    @property
    def can_resume(self) -> bool:
        return os.path.exists(self._private)

    @property
    def changed(self) -> float:
        return max(path.stat().st_mtime for path in (self.path, self._private) if path.exists())

    def hold(self) -> None:
        """Lock the save, so that no other table can use it until `release`."""
        name = hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:16]
        self._lock = FileLock(home.folder("locks") / name, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise CaboError(f"Another table is using {self.path}. Close that one first.") from None

    def release(self) -> None:
        if self._lock:
            self._lock.release()

    def clear(self) -> None:
        """Make way for a new table, without losing what was here."""
        if not self.path.exists():
            return
        if not self.path.is_file():
            raise CaboError(f"{self.path} is not a file. Name a file for the record.")
        aside = self._spare()
        if self.can_resume:
            files.with_retries(self._private.rename, aside._private)
        self.displaced = files.with_retries(self.path.rename, aside.path)

    def failure(self, error: OSError) -> CaboError:
        return CaboError(f"Cannot save the game to {self.path}: {error.strerror}.")

    def write_setup(self, setup: Setup) -> None:
        files.write_private(self._private, msgspec.json.encode(setup))

    def write_record(self, record: Record) -> None:
        record.write(self.path)

    def archive(self, record: Record) -> None:
        """Keep a finished game before a rematch takes its file."""
        spare = self._spare()
        record.write(spare.path)
        with suppress(OSError):  # The history dates a game by its file.
            os.utime(spare.path, (ended := self.path.stat().st_mtime, ended))
        remember(self, spare.path)

    def delete_setup(self) -> None:
        files.with_retries(self._private.unlink, True)

    def load(self) -> tuple[Setup, Record | None]:
        record = Record.read(self.path) if self.path.exists() or not self.can_resume else None
        if not self.can_resume:
            raise CaboError(
                f"{self.path} cannot be resumed without {self._private.name}, which lay beside it. "
                f"Put that back, or see the game with: cabo replay {quoted(self.path)}"
            )
        setup = self.setup()
        if not record and setup.is_dealt:  # Its decks would be dealt again, to those who saw them.
            raise CaboError(
                f"{self.path} is gone, and its game cannot go on without it. Put it back, or "
                f"delete {self._private} and start a new game."
            )
        if record and not setup.is_dealt and not any(played.moves for played in record.rounds):
            return setup, None  # A deal was cut short, and nobody has seen it.
        if setup.between_games:
            return setup, record
        if record and (len(record.players) != len(setup.seats) or not setup.game):
            raise CaboError(f"{self._private} belongs to another game than {self.path}.")
        return setup, record

    def setup(self) -> Setup:
        return files.read_json(self._private, FORMAT, Setup)

    def kind(self) -> str | None:
        """Return the kind of table, or None if the private file cannot be read."""
        try:
            return self.setup().kind
        except CaboError:
            return None

    def _spare(self) -> "Save":
        stem, suffix = self.path.stem, self.path.suffix
        saves = (Save(self.path.with_name(f"{stem}-{number}{suffix}")) for number in count(1))
        return next(save for save in saves if not save.path.exists() and not save.can_resume)


def remember(save: Save, *beside: Path) -> None:
    """List a save outside our own folder, so that `--resume`, the menu and the history find it."""
    paths = dict.fromkeys([*_elsewhere(), *(path.absolute() for path in (*beside, save.path))])
    kept = [str(path) for path in paths if path.parent != home.folder("games")]
    try:
        note = LastTable(FORMAT, str(save.path.absolute()), kept[-MAX_ELSEWHERE:])
        files.write_private(home.folder("") / LAST_TABLE, msgspec.json.encode(note))
    except (OSError, UnicodeError):
        home.warn(f"To go on with this game later, name its file after --resume: {save.path}")


def _elsewhere() -> list[Path]:
    try:
        if (path := home.folder("") / LAST_TABLE).exists():
            note = files.read_json(path, FORMAT, LastTable)
            return [Path(each) for each in (*note.elsewhere, note.path)]
    except CaboError as error:
        home.warn(f"{error} If your last game had a --record file, name it after --resume.")
    return []


def unfinished(*kinds: str) -> Iterator[Save]:
    """List the user's saves of these kinds, newest first. A damaged one may be of any kind."""
    paths = {path.with_suffix("") for path in home.folder("games").glob(f"*{SUFFIX}")}
    paths.update(_elsewhere())
    saves = [save for save in map(Save, paths) if save.can_resume]
    for save in sorted(saves, key=lambda save: save.changed, reverse=True):
        if save.kind() in (*kinds, None):
            yield save


def save_to_resume(typed: str, kind: str) -> Save | None:
    """Find the save that was named, or else the newest. If its game is over, say so instead."""
    save = Save(Path(typed)) if typed else _newest_save(kind)
    if not save.can_resume and Record.read(save.path).replay().over:
        tell(f"That game is over. See it with: cabo replay {quoted(save.path)}")
        return None
    return save


def _newest_save(kind: str) -> Save:
    """Return the newest save. If it is damaged, the player has to choose an older one."""
    saves = unfinished(kind)
    if not (save := next(saves, None)):
        raise CaboError("No unfinished game is saved here. If it was recorded, name its file.")
    try:
        setup, record = save.load()
        if record:
            record.replay()
    except CaboError as error:
        problem = f"The newest saved game, {save.path}, cannot be opened. {error}"
        if older := next((each for each in saves if each.kind()), None):
            command = f"cabo {'play' if kind == 'local' else 'host'} --resume"
            problem += f"\nAn older one goes on with: {command} {quoted(older.path)}"
        raise CaboError(problem) from None
    day = datetime.fromtimestamp(save.changed)
    tell(f"Going on with the game of {day:%Y-%m-%d %H:%M}: {', '.join(setup.names)}.")
    return save


def latest(*kinds: str) -> Save | None:
    return next(unfinished(*kinds), None)


def retire(table: str) -> None:
    """Keep our save only for replay, since somebody else now hosts its table."""
    with suppress(CaboError, OSError):
        if (save := latest("lan")) and save.setup().table == table:
            save.hold()  # Fails if it is that very host's.
            save.delete_setup()
            save.release()


def records() -> list[Path]:
    """List the user's own games, finished or not."""
    return list({*home.folder("games").glob("*.json"), *_elsewhere()})
