"""A bot's files as one value, to copy them or to send them to another machine."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from cabo import CaboError

MAX_FILES = 1000
MAX_BYTES = 100_000_000
BUILT = ".cabo-built"
"""Marks a copy whose hidden files are part of the bot, since its build wrote them."""

UNSAFE = re.compile(r'[\x00-\x1f\ud800-\udfff\\/:*?"<>|]|[. ]$|^$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


class File(msgspec.Struct, frozen=True):
    """One of a bot's files."""

    path: str
    """Relative, with forward slashes."""
    content: bytes
    executable: bool = False


class Bundle(msgspec.Struct, frozen=True):
    """A script or a folder, held in memory."""

    is_folder: bool
    files: list[File]

    @classmethod
    def of(cls, path: Path, with_hidden: bool = False) -> "Bundle":
        """Bundle a copy that Cabo has made. Fingerprints rest on this, so it must not change."""
        is_folder, files = path.is_dir(), list[File]()
        with_hidden = with_hidden or os.path.exists(path / BUILT)
        try:
            for file in _own_files(path, with_hidden) if is_folder else [path]:
                name = file.relative_to(path).as_posix() if is_folder else file.name
                files.append(File(name, file.read_bytes(), bool(file.stat().st_mode & 0o100)))
        except OSError as error:
            raise CaboError(f"Cannot read {error.filename}: {error.strerror}.") from None
        return cls(is_folder, files)

    def unpack(self, folder: Path) -> Path:
        """Write the files into a new folder, and return the bot's path there."""
        if not 0 < len(self.files) <= (MAX_FILES if self.is_folder else 1):
            raise CaboError(f"A bot is one script, or a folder of up to {MAX_FILES} files.")
        folder.mkdir(parents=True)
        for file in self.files:
            parts = file.path.split("/") if self.is_folder else [_script_name(file.path)]
            if len(file.path) > 200 or len(parts) > 20 or not all(map(is_safe_name, parts)):
                raise CaboError(f"{file.path[:80]!r} is not a safe name for a file. Rename it.")
            target = folder.joinpath(*parts)
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as opened:
                    opened.write(file.content)
            except (FileExistsError, NotADirectoryError):
                raise CaboError(f"Two files are called {file.path!r}. Rename one.") from None
            target.chmod(0o755 if file.executable else 0o644)
        return folder if self.is_folder else target


def fingerprint(bundle: Bundle) -> str:
    return hashlib.sha256(
        msgspec.msgpack.encode([(file.path, file.content) for file in bundle.files])
    ).hexdigest()


def is_safe_name(name: str, everywhere: bool = sys.platform == "win32") -> bool:
    """Return whether it names a file inside its folder. Only Windows has no room for aux.py."""
    is_device = everywhere and _DEVICE.match(name)
    return not UNSAFE.search(name) and not is_device and len(name.encode()) <= 200


def _script_name(name: str) -> str:
    return name if is_safe_name(name) else "bot.py"


def _own_files(folder: Path, with_hidden: bool) -> Iterator[Path]:
    """List a folder's files, without links, which may point anywhere, and tournaments' results."""
    litter = (".DS_Store", "._") if with_hidden else (".",)
    for parent, folders, names in os.walk(folder):
        if "tournament.json" in names and Path(parent) != folder:
            folders.clear()
            continue
        folders[:] = sorted(
            name for name in folders if not name.startswith((*litter, "__pycache__"))
        )
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith(litter))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())
