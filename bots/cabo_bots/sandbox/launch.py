"""How a bot is started: its command line, its environment, and what it needs to read."""

import os
import re
import shutil
import site
import sys
import sysconfig
from functools import cache
from glob import glob
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

import cabo
from cabo_bots.child.fault import BotFault
from cabo_bots.sandbox import compiled_code
from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.manifest import read_command

_BOTS = Path(__file__).parents[1]
_CABO = Path(cabo.__file__).parent
_PYTHON = (sys.executable, "-P", "-B", "-X", "utf8")
BUILD_HOME = ".cabo-home"
"""A build's home folder, inside the bot's. Compilers keep caches there, which are not kept."""
_HEADERS = ("/usr/include", "/usr/local/include")
_CLASS_PATH = ("-cp", "-classpath", "--class-path")
_JVM_OWN_MB = 96
_JVM_OPTIONS = (  # Its own messages must not pass for answers.
    "-Xms8m -XX:ActiveProcessorCount=1 -XX:-UsePerfData -Djava.io.tmpdir=. "
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr -Xlog:disable"
)


class Command(NamedTuple):
    """What starts a bot."""

    words: list[str]
    readable: list[Path]
    """What it needs beyond the system's own programs."""
    is_script: bool = False
    """Then `words` are the arguments of boot.py."""

    def line(self, restrictions: str) -> list[str]:
        """Return the whole command line, with the arguments for lock_in.py, if there are any."""
        if self.is_script:
            return [*_PYTHON, str(_BOTS / "child/boot.py"), restrictions, *self.words]
        launcher = [sys.executable, "-I", "-S", str(_BOTS / "child/lock_in.py"), restrictions]
        return [*launcher, *self.words] if restrictions else self.words


def command_for(path: Path) -> Command:
    words = _read(path, "command") if path.is_dir() else None
    if words is None:
        return script_command(path)
    # The working folder is the scratch folder, so words that name the bot's files become paths.
    rest = [
        _class_path(path, word) if before in _CLASS_PATH else _located(path, word)
        for before, word in pairwise(words)
    ]
    return _command(path, words[0], rest)


def script_command(path: Path | None) -> Command:
    """Return the command that runs a script, or without a path, a fork server."""
    arguments = [path or "", _CABO, *_other_site_folders()]
    readable = [*filter(None, [path]), *python_runtime()]
    return Command(list(map(str, arguments)), readable, is_script=True)


def build_command_for(folder: Path) -> Command | None:
    """Return the build command. It runs without a shell, so patterns like *.java are expanded."""
    if not folder.is_dir() or not (words := _read(folder, "build")):
        return None
    matches = (
        sorted(glob(word, root_dir=folder, recursive=True)) if _is_pattern(word) else []
        for word in words[1:]
    )
    rest = [each for word, found in zip(words[1:], matches) for each in found or [word]]
    command = _command(folder, words[0], rest)
    return command._replace(readable=[*command.readable, *map(Path, _HEADERS)])


def environment(home: Path, own: Path, limits: Limits, seed: int) -> dict[str, str]:
    """Build a bot's environment. Of the organiser's it has only what Windows needs to start it."""
    homes, system = ["HOME", "TMPDIR", "TMP", "TEMP"], {"PATH": os.defpath}
    if sys.platform == "win32":
        homes += ["USERPROFILE", "APPDATA", "LOCALAPPDATA"]
        root = os.environ["SYSTEMROOT"]
        system = {"SYSTEMROOT": root, "PATH": os.path.join(root, "System32")}
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHON_CPU_COUNT"), "1")
    heap = max(16, (limits.memory_mb - _JVM_OWN_MB) * 3 // 4)
    java = {"JAVA_TOOL_OPTIONS": f"-Xmx{heap}m {_JVM_OPTIONS}", "CLASSPATH": str(own)}
    fixed = {"LANG": "C.UTF-8", "PYTHONHASHSEED": str(seed % 2**32)}
    fixed["NUMBA_CACHE_DIR"] = str(home / compiled_code.FOLDER)
    return dict.fromkeys(homes, str(home)) | one_thread | java | system | fixed


@cache
def python_runtime() -> list[Path]:
    """List what Python needs of its prefix. All of that may be the organiser's project folder."""
    paths: list[str | Path] = [
        sys.executable,
        Path(sys.prefix, "pyvenv.cfg"),
        Path(sys.base_prefix, "lib"),
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        *_other_site_folders(),
    ]
    return [*map(Path, paths), _CABO, _BOTS]


def _other_site_folders() -> list[Path]:
    """List the library folders that a process with another home folder would not find."""
    folders = {str(Path(msgspec.__file__).parents[1])}
    if site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()):
        folders.add(site.getusersitepackages())
    return sorted(map(Path, folders - set(site.getsitepackages())))


def _is_own_file(folder: Path, word: str) -> bool:
    inside = Path(os.path.normpath(folder / word))
    return inside != folder and inside.is_relative_to(folder) and os.path.exists(inside)


def _located(folder: Path, word: str) -> str:
    return str(folder / word) if _is_own_file(folder, word) else word


def _class_path(folder: Path, word: str) -> str:
    return os.pathsep.join(str(folder / part) for part in re.split("[;:]", word))


def _is_pattern(word: str) -> bool:
    """Return whether it is a pattern inside the folder. The runner expands it, unconfined."""
    return "*" in word and not os.path.isabs(word) and ".." not in word


def _read(folder: Path, key: Literal["command", "build"]) -> list[str] | None:
    try:
        return read_command(folder, key)
    except cabo.CaboError as error:
        raise BotFault("load", f"has a bad bot.toml: {error}") from None


def _command(folder: Path, program: str, rest: list[str]) -> Command:
    for own in (program, f"{program}.exe"):
        if _is_own_file(folder, own):
            return Command([str(folder / own), *rest], [folder])
    if program in ("python", "python3"):
        return Command([sys.executable, "-B", "-X", "utf8", *rest], [folder, *python_runtime()])
    if os.path.isabs(program):
        return Command([program, *rest], [folder])  # Naming a path must not make it readable.
    if os.path.dirname(program):
        raise BotFault("load", f"names the program {program!r}, which is not in its folder")
    if "\0" in program or not (found := shutil.which(program)):
        raise BotFault("load", f"needs the program {program!r}, which is not installed here")
    real = Path(found).resolve()
    parts = ["lib", "conf/security"] if (real.parent / "java").exists() else ["lib"]
    runtime = [real.parents[1] / part for part in parts] if real.parent.name == "bin" else []
    return Command([found, *rest], [folder, real, *runtime])
