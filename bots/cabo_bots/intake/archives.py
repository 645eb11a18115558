"""The members of a zip or a tar file, listed under the same limits."""

import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from cabo import CaboError, files
from cabo_bots.bundle import MAX_BYTES

MAX_FILES, MAX_UNPACKED_BYTES = 50_000, 1_000_000_000
MAX_TAR_HEADER_BYTES = 65_536

_CODE_PAGES = {
    **dict.fromkeys(("cp437", "cp850"), 1.2),
    **dict.fromkeys(("cp852", "cp857", "cp866", "cp737", "cp775", "cp862", "cp874", "cp1258"), 1.0),
    **files.EAST_ASIAN,
}
"""Windows writes a zip's names in the code page of its console, and does not say which."""

_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class Member(NamedTuple):
    """A file, a folder or a link in an archive."""

    path: str
    """With forward slashes, and one at the end of a folder's."""
    size: int
    mode: int
    read: Callable[[], bytes]


def members_of(source: Path | IO[bytes], name: str) -> list[Member]:
    """List an archive. Its `name` says which kind it is, and stands in any error."""
    is_zip = name.lower().endswith(".zip")
    try:
        return list(_zip_members(source, name) if is_zip else _tar_members(source, name))
    except CaboError:
        raise
    except _DAMAGE as error:
        kind, why = "zip" if is_zip else "tar file", str(error).partition(":\n")[0]
        raise CaboError(f"{name} is no {kind}, or is cut short ({why}). Get it again.") from None


def _check_limits(name: str, count: int, size: int = 0) -> None:
    if count > MAX_FILES:
        raise CaboError(f"{name} holds over {MAX_FILES:,} files, which is an archive's limit.")
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES // 10**6:,} MB"
        raise CaboError(f"{name} unpacks to over {limit}, which is an archive's limit.")


def _zip_members(source: Path | IO[bytes], name: str) -> Iterator[Member]:
    """List a zip. Its stated sizes can be trusted, since `zipfile` reads no further."""
    _check_limits(name, _stated_count(source))
    archive = zipfile.ZipFile(source)
    listed = archive.infolist()
    _check_limits(name, len(listed), sum(each.file_size for each in listed))
    for each, path in zip(listed, _paths(listed)):
        read = partial(_read_from_zip, archive, each, name)
        yield Member(path, each.file_size, each.external_attr >> 16, read)


def _stated_count(source: Path | IO[bytes]) -> int:
    """Read the file count from a zip's last record, since a list of millions would take long."""
    with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 66_000))
        end = file.read().rpartition(b"PK\5\6")[2]
    count, list_bytes = int.from_bytes(end[6:8], "little"), int.from_bytes(end[8:12], "little")
    return 0 if len(end) > 65_553 or end[:4] != bytes(4) or list_bytes == 0xFFFFFFFF else count


def _paths(listed: list[zipfile.ZipInfo]) -> Iterator[str]:
    """Decode the names that are not marked as UTF-8, all in one encoding.

    Old Windows tools separate folders by backslashes, but that byte is also half of some Japanese
    and Chinese letters. So it is replaced only after the decoding.
    """
    unmarked = {
        each: each.orig_filename.encode("cp437")
        for each in listed
        if not each.flag_bits & 0x800
        and not each.filename.isascii()
        and each.filename.replace("\\", "/") == each.orig_filename.replace("\\", "/")
    }
    words = {word for name in unmarked.values() for word in re.split(rb"[./\d]", name)}
    sample = b"\n".join(sorted(word for word in words if not word.isascii()))
    encoding = files.encoding_of(sample, _CODE_PAGES) if sample else ""
    for each in listed:
        name = unmarked[each].decode(encoding, "replace") if each in unmarked else each.filename
        yield name.replace("\\", "/")


def _read_from_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & 1:
        raise CaboError(f"{name} has a password. Zip it again without one.")
    # The other methods that `zipfile` knows unpack without bound, whatever size is stated.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CaboError(
            f"Cabo cannot unpack the compression that {name} uses. Unpack it with another "
            "program, and name the folder."
        )
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _DAMAGE as error:
        raise CaboError(f"{name} is damaged ({error}). Get it again.") from None


class _BoundedHeader(tarfile.TarInfo):
    """Refuses a huge long name or list of attributes, which `tarfile` would read into memory."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if not self.isreg() and self.size > MAX_TAR_HEADER_BYTES:
            raise ValueError("a header is too long")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _tar_members(source: Path | IO[bytes], name: str) -> Iterator[Member]:
    """List a tar file. It can be read only from start to end, so its files are packed anew."""
    with (
        source.open("rb") if isinstance(source, Path) else source as file,
        tarfile.open(
            fileobj=file, tarinfo=_BoundedHeader, encoding="utf-8", errors="replace"
        ) as archive,
    ):
        size = 0
        for count, each in enumerate(archive, 1):
            size += max(each.size, 0)
            _check_limits(name, count, max(size, each.offset_data))
            each.pax_headers = {}
            fits_in_a_bot = each.isreg() and each.size <= MAX_BYTES  # Nothing reads a larger one.
            content = archive.extractfile(each) if fits_in_a_bot else None
            packed = zlib.compress(content.read() if content else b"", 1)
            mode = stat.S_IMODE(each.mode) if each.isreg() or each.isdir() else stat.S_IFLNK
            path = f"{each.name}/" if each.isdir() else each.name
            yield Member(path, each.size, mode, partial(zlib.decompress, packed))
