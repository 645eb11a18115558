"""Reading files as people save them, and writing files that are never left half done."""

import errno
import json
import os
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import msgspec

from cabo.errors import CaboError
from cabo.text import some

T = TypeVar("T")

MAX_FILE_BYTES = 8_000_000
MAX_SETTINGS_BYTES = 100_000
SETTINGS_FORMAT = 1
PATIENCE = (0.02, 0.05, *[0.1] * 29)
"""The seconds between tries at a file that is in use."""

WESTERN = {"cp1252": 1.2}
EAST_ASIAN = {"cp932": 1.0, "cp949": 1.0, "big5hkscs": 1.0, "gb18030": 1.8}
EXCEL = {
    **dict.fromkeys(("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"), 1.0),
    **dict.fromkeys(("cp1258", "cp874", "mac-roman"), 1.0),
    **WESTERN,
    **EAST_ASIAN,
}
"""Code pages, each with a weight for chardet's confidence in it.

Unweighted, it takes short lists of Western names for Baltic ones, and Chinese names for Korean.
"""
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


class TooNew(CaboError):
    """A file that a later release wrote. It is not damaged, and must be left as it is."""


def with_retries(action: Callable[..., T], *arguments: object) -> T:
    """Retry a file operation, which Windows denies while a scanner or backup has the file open."""
    for seconds in PATIENCE:
        with suppress(PermissionError):
            return action(*arguments)
        sleep(seconds)
    return action(*arguments)


def remedy(error: OSError) -> str:
    """Say what to do about a file that cannot be written, as the start of a sentence."""
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "Close any program that has it open, and check that you may write there"
    return "Make room"


def encoding_of(data: bytes, code_pages: Mapping[str, float]) -> str:
    """Name the encoding of text that is in Unicode or in one of the code pages."""
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=[*_UNICODE, *code_pages],
        no_match_encoding="utf-8",
    )
    best = max(guesses, key=lambda g: g["confidence"] * code_pages.get(g["encoding"] or "", 2))
    return best["encoding"] or "utf-8"


def decode(data: bytes, errors: str = "strict") -> str:
    """Turn bytes that a person saved or typed into text, from Unicode or Windows-1252."""
    return data.decode(encoding_of(data, WESTERN), errors)


def read_text(
    path: Path,
    limit: int | None = MAX_FILE_BYTES,
    is_ours: bool = False,
    code_pages: Mapping[str, float] = WESTERN,
) -> str:
    """Read a text file, or raise an error that names it.

    A file that `is_ours` is JSON that Cabo wrote, so it is spared chardet's 0.1 s of loading.
    """
    try:
        is_lockable = sys.platform == "win32" and path.is_file()
        with with_retries(lambda: path.open("rb")) if is_lockable else path.open("rb") as file:
            data = file.read(limit + 1 if limit else -1)
    except OSError as error:
        raise CaboError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if limit and len(data) > limit:
        raise CaboError(f"{path} is too large: over {limit:,} bytes. Is it the right file?")
    try:
        text = data.decode(json.detect_encoding(data) if is_ours else encoding_of(data, code_pages))
    except UnicodeError:
        raise CaboError(f"{path} is not text. Save it as UTF-8.") from None
    if not text.strip():
        raise CaboError(f"{path} is empty. Is it the right file?")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    """Read the settings in a file that people type. Its `format` is optional."""
    import tomllib

    text = read_text(path, MAX_SETTINGS_BYTES).replace("\xa0", " ")
    try:
        typed = tomllib.loads(text)
    except RecursionError:
        raise CaboError(f"{path} is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        raise CaboError(
            f'{path} is not valid TOML: {error}. Write one setting a line, as name = "text" or '
            "name = 12, and paths with / in place of a backslash."
        ) from None
    for key in [key for key in typed if keyword(key) == "format"]:
        check_format(typed.pop(key), SETTINGS_FORMAT, str(path))
    return typed


def read_json(path: Path, newest: int, kind: type[T], limit: int | None = MAX_FILE_BYTES) -> T:
    """Read a versioned file that Cabo wrote itself. One that grows with a field has no limit."""
    content = parse_json(read_text(path, limit, True), newest, "a file of Cabo's", str(path))
    return convert(content, kind, str(path))


def parse_json(text: str | bytes, newest: int, what: str, where: str) -> dict[str, Any]:
    try:
        content = msgspec.json.decode(text)
    except RecursionError:
        raise CaboError(f"{where} is nested too deeply to be {what}.") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise CaboError(f"{where} is cut short, or is not {what}: {error}.") from None
    if not isinstance(content, dict) or "format" not in content:
        raise CaboError(f'{where} is not {what}: it has no "format".')
    check_format(content["format"], newest, where)
    return content


def check_format(found: object, newest: int, where: str) -> None:
    version = convert(found, int, f"{where}, format")
    if version > newest:
        raise TooNew(
            f"{where} has format {version}, which is newer than this Cabo reads ({newest}). "
            "Upgrade Cabo."
        )
    if version < 1:
        raise CaboError(f"{where} has format {version}, but formats count from 1.")


def keyword(text: str) -> str:
    """Normalise a typed word's case and spacing: ' Second_Chance' is second-chance."""
    return "-".join(text.replace("_", " ").casefold().split())


def suggest(word: str, choices: Collection[str]) -> str:
    from difflib import get_close_matches

    def words_of(name: str) -> set[str]:
        return set(name.casefold().replace(",", " ").split())

    close = [each for each in choices if word and each.casefold().startswith(word.casefold())]
    close = close or [each for each in choices if words_of(each) == words_of(word)]
    close = close or get_close_matches(word[:100], choices, n=1)
    return f" Did you mean {close[0]}?" if close else f" The choices are: {some(choices, 24)}."


def known_settings(typed: Mapping[str, Any], names: Collection[str], where: str) -> dict[str, Any]:
    settings = {}
    for key, value in typed.items():
        name = keyword(key).replace("-", "_")
        if name not in names:
            raise CaboError(f"{where}: there is no setting {key!r}.{suggest(name, names)}")
        if name in settings:
            raise CaboError(f"{where}: {name} is set twice. Keep one.")
        settings[name] = value.strip() if isinstance(value, str) else value
    return settings


def convert(content: object, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(content, kind, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace(" - at `$.", " for `")
        if "rules" in problem and problem.startswith(("Object contains unknown", "Invalid enum")):
            problem += ". This Cabo does not know that rule. Upgrade Cabo"
        raise CaboError(f"{where}: {problem}.") from None


def write_private(path: Path, data: bytes, durable: bool = False) -> None:
    """Replace the file whole or not at all, readable by its owner alone.

    A `durable` file also outlasts a power cut, which costs some milliseconds.
    """
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with_retries(os.replace, draft, path)
        if durable:
            sync(path.parent)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def sync(*paths: Path) -> None:
    """Make files outlast a power cut, and for a folder the names in it."""
    for path in paths:
        if sys.platform == "win32" and path.is_dir():  # It cannot open one, and journals names.
            continue
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # Some network file systems cannot sync a folder.
                raise
        finally:
            os.close(descriptor)
