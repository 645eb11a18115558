"""The files of a folder or an archive, listed before any is read, and without their litter."""

import io
import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from cabo import CaboError
from cabo_bots.bundle import is_safe_name
from cabo_bots.entry import is_archive
from cabo_bots.intake import archives
from cabo_bots.sandbox.limits import MachineError

MAX_ARCHIVE_DEPTH = 3
MAX_DEPTH = 40
TOO_DEEP = f"folders nested over {MAX_DEPTH} deep"

_LITTER = re.compile(
    r"\..*|__pycache__|__MACOSX|venv|Icon\r?|Thumbs\.db|desktop\.ini|.*\WZone\.Identifier",
    re.I | re.S,
)
_NOT_WORTH_A_WORD = ("__pycache__", "__MACOSX", ".DS_Store")
_NOT_PART_OF_A_BOT = {"pyvenv.cfg": "a virtual environment", "tournament.json": "results"}


class Item(NamedTuple):
    """A file, or a folder that was not entered."""

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] = bytes
    executable: bool = False
    skipped: str | None = None
    """If it is to be left out: why, or nothing where its name says so."""
    depth: int = 0
    """The archives that it lies in."""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_archive(self) -> bool:
        return self.skipped is None and is_archive(self.parts[-1])

    def below(self, levels: int) -> "Item":
        return self._replace(parts=self.parts[levels:])


def list_path(path: Path) -> list[Item]:
    try:
        if path.is_dir():
            return list(_walk(path))
        if is_archive(path.name):
            path.open("rb").close()  # A file that may not be read is not a damaged one.
            return _list_archive(path, path.name, 1)
        return [_file(path, (path.name,))]
    except OSError as error:
        raise _unreadable(error) from None


def opened(item: Item) -> list[Item]:
    """List an archive's files, in a folder of its name."""
    if item.depth >= MAX_ARCHIVE_DEPTH:
        raise CaboError(
            f"{item.path} lies too deep: archives may be nested {MAX_ARCHIVE_DEPTH} deep."
        )
    inside = _list_archive(io.BytesIO(item.read()), item.path, item.depth + 1)
    return [each._replace(parts=(*item.parts, *each.parts)) for each in inside]


def without_litter(items: list[Item]) -> list[Item]:
    """Replace each piece of litter with one skipped item."""
    strange = {
        i.parts[:-1]: _NOT_PART_OF_A_BOT.get(i.parts[-1])
        for i in items
        if i.parts[-1] in _NOT_PART_OF_A_BOT and i.parts[1:]
    }
    kept: dict[object, Item] = {}
    for item in items:
        for end, name in enumerate(item.parts, 1):
            why = "" if _LITTER.fullmatch(name) else strange.get(item.parts[:end])
            if why is not None:
                kept[item.parts[:end]] = Item(item.parts[:end], skipped=why)
                break
        else:
            kept[len(kept)] = item
    return [item for item in kept.values() if item.parts[-1] not in _NOT_WORTH_A_WORD]


def with_safe_names(items: list[Item]) -> list[Item]:
    why = "not every system allows that name"
    return [
        item
        if item.skipped is not None or all(map(is_safe_name, item.parts))
        else item._replace(skipped=why)
        for item in items
    ]


def _walk(root: Path) -> Iterator[Item]:
    """List a folder. A link that leaves it is not followed: it may point at a rival's source."""
    real, count = root.resolve(), 0

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(root, onerror=refuse):
        here = Path(parent)
        above = here.relative_to(root).parts
        if len(above) > MAX_DEPTH:
            folders.clear()
            yield Item(above, skipped=TOO_DEEP)
            continue
        if above and (marks := sorted(set(names).intersection(_NOT_PART_OF_A_BOT))):
            folders.clear()
            names = marks
        folders.sort()
        for name in [
            name for name in folders if _LITTER.fullmatch(name) or (here / name).is_symlink()
        ]:
            folders.remove(name)
            names.append(name)
        for name in sorted(names):
            path, parts = here / name, (*above, name)
            if (count := count + 1) > archives.MAX_FILES:
                raise CaboError(f"{root} holds over {count - 1:,} files. Is it the right folder?")
            if os.path.isfile(path) and path.resolve().is_relative_to(real):
                yield _file(path, parts)
            else:
                yield Item(
                    parts, skipped="a link: put a copy in its place" if path.is_symlink() else ""
                )


def _file(path: Path, parts: tuple[str, ...]) -> Item:
    def read() -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise _unreadable(error) from None

    status = path.stat()
    return Item(parts, status.st_size, read, bool(status.st_mode & 0o100))


def _unreadable(error: OSError) -> MachineError:
    return MachineError(
        f"Cabo cannot read {error.filename}: {error.strerror}. Check that you may read it."
    )


def _list_archive(source: Path | IO[bytes], name: str, depth: int) -> list[Item]:
    items = []
    for path, size, mode, read in archives.members_of(source, name):
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if not parts:  # An entry for the archive's own root.
            continue
        if ".." in parts or re.match(r"/|[a-zA-Z]:", path):
            raise CaboError(f"{name} is refused: {path[:80]!r} would lie outside its folder.")
        if len(parts) > MAX_DEPTH + 1:
            items.append(Item(parts[: MAX_DEPTH + 1], skipped=TOO_DEEP))
        elif stat.S_ISLNK(mode):
            items.append(Item(parts, skipped="a link: put a copy in its place"))
        elif path.endswith("/"):
            items.append(Item((*parts, _NOT_WORTH_A_WORD[-1])))  # An empty folder still shows.
        else:
            items.append(Item(parts, size, read, bool(mode & 0o100), None, depth))
    return items
