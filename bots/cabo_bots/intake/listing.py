"""The files of a folder or a zip, listed before any is read, and without their litter."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from cabo import CaboError
from cabo_bots.bundle import is_safe_name

MAX_ITEMS, MAX_ZIP_BYTES, MAX_ZIP_DEPTH = 50_000, 1_000_000_000, 3
"""Of one zip when it is unpacked, and of zips in zips."""

MAX_DEPTH = 40
TOO_DEEP = f"folders nested over {MAX_DEPTH} deep"

_LITTER = re.compile(
    r"\..*|__pycache__|__MACOSX|venv|Icon\r?|Thumbs\.db|desktop\.ini|.*\WZone\.Identifier",
    re.I | re.S,
)
_NOT_WORTH_A_WORD = ("__pycache__", "__MACOSX", ".DS_Store")
_NOT_PART_OF_A_BOT = {"pyvenv.cfg": "a virtual environment", "tournament.json": "results"}
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class Item(NamedTuple):
    """A file, or a folder that was not entered."""

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] = bytes
    executable: bool = False
    skipped: str | None = None
    """If it is to be left out: why, or nothing where its name says so."""
    depth: int = 0
    """The zips that it lies in."""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.skipped is None and self.parts[-1].lower().endswith(".zip")

    def below(self, levels: int) -> "Item":
        return self._replace(parts=self.parts[levels:])


def list_path(path: Path) -> list[Item]:
    try:
        if path.is_dir():
            return list(_walk(path))
        if path.suffix.lower() == ".zip":
            return _list_zip(path, path.name, 1)
        return [_file(path, (path.name,))]
    except OSError as error:
        raise CaboError(f"Cannot read {error.filename}: {error.strerror}.") from None


def opened(item: Item) -> list[Item]:
    """List a zip's files, in a folder of its name."""
    if item.depth >= MAX_ZIP_DEPTH:
        raise CaboError(f"{item.path} lies too deep: zips may be nested {MAX_ZIP_DEPTH} deep.")
    inside = _list_zip(io.BytesIO(item.read()), item.path, item.depth + 1)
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
    for parent, folders, names in os.walk(root):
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
            if (count := count + 1) > MAX_ITEMS:
                raise CaboError(f"{root} holds over {MAX_ITEMS:,} files. Is it the right folder?")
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
            raise CaboError(f"Cannot read {path}: {error.strerror}.") from None

    status = path.stat()
    return Item(parts, status.st_size, read, bool(status.st_mode & 0o100))


def _list_zip(source: Path | IO[bytes], name: str, depth: int) -> list[Item]:
    """List a zip's files. Their stated sizes can be trusted, since `zipfile` reads no further."""
    too_many = CaboError(f"{name} holds over {MAX_ITEMS:,} files, which is the limit for a zip.")
    try:
        if _stated_count(source) > MAX_ITEMS:
            raise too_many
        archive = zipfile.ZipFile(source)
    except CaboError:
        raise
    except _ZIP_ERRORS as error:
        raise CaboError(f"{name} is no zip, or is cut short ({error}). Get it again.") from None
    members = archive.infolist()
    if len(members) > MAX_ITEMS:
        raise too_many
    if sum(member.file_size for member in members) > MAX_ZIP_BYTES:
        limit = f"{MAX_ZIP_BYTES // 10**6:,} MB"
        raise CaboError(f"{name} unpacks to over {limit}, which is the limit for a zip.")
    items = []
    for member in members:
        path, mode = _name_of(member), member.external_attr >> 16
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/|[a-zA-Z]:", path):
            raise CaboError(f"{name} is refused: {path[:80]!r} would lie outside its folder.")
        if len(parts) > MAX_DEPTH + 1:
            items.append(Item(parts[: MAX_DEPTH + 1], skipped=TOO_DEEP))
        elif parts and stat.S_ISLNK(mode):
            items.append(Item(parts, skipped="a link: put a copy in its place"))
        elif parts and path.endswith("/"):
            items.append(Item((*parts, _NOT_WORTH_A_WORD[-1])))  # An empty folder still shows.
        elif parts:
            read = partial(_read_member, archive, member, name)
            items.append(Item(parts, member.file_size, read, bool(mode & 0o100), None, depth))
    return items


def _stated_count(source: Path | IO[bytes]) -> int:
    """Read the file count from a zip's last record, since a list of millions would take long."""
    with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 66_000))
        end = file.read().rpartition(b"PK\5\6")[2]
    count, list_bytes = int.from_bytes(end[6:8], "little"), int.from_bytes(end[8:12], "little")
    return 0 if len(end) > 65_553 or end[:4] != bytes(4) or list_bytes == 0xFFFFFFFF else count


def _name_of(member: zipfile.ZipInfo) -> str:
    """Decode a zip entry's name. macOS writes unmarked UTF-8, and old Windows tools backslashes."""
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):  # Otherwise it is in the zip format's own code page.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & 1:
        raise CaboError(f"{name} has a password. Zip it again without one.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CaboError(
            f"{name} is packed in an unusual way. Zip it again with the usual settings."
        )
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ZIP_ERRORS as error:
        raise CaboError(f"{name} is damaged ({error}). Get it again.") from None
