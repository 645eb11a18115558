"""How a bot is started: its command line, its environment, and what it needs to read."""

import os
import shutil
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

import cabo
from cabo_bots.child.fault import Fault
from cabo_bots.sandbox.manifest import read_command

_BOTS = Path(__file__).parents[1]
_CABO = Path(cabo.__file__).parent
_PYTHON = (sys.executable, "-P", "-B", "-X", "utf8")


class Command(NamedTuple):
    """What starts a bot."""

    words: list[str]
    readable: list[Path]
    """What it needs beyond the system's own programs."""
    is_script: bool = False
    """Then `words` are the arguments of boot.py."""

    def line(self, orders: str) -> list[str]:
        """The whole command line, with the orders for lock_in.py, if there are any."""
        if self.is_script:
            return [*_PYTHON, str(_BOTS / "child/boot.py"), orders, *self.words]
        launcher = [sys.executable, "-I", "-S", str(_BOTS / "child/lock_in.py"), orders]
        return [*launcher, *self.words] if orders else self.words


def command_for(path: Path) -> Command:
    try:
        words = read_command(path) if path.is_dir() else None
    except cabo.CaboError as error:
        raise Fault("load", f"has a bad bot.toml: {error}") from None
    if words is None:
        arguments = [path, _CABO, *_other_site_folders()]
        return Command(list(map(str, arguments)), [path, *python_runtime()], is_script=True)
    # The working folder is the scratch folder, so words that name the bot's files become paths.
    program, *rest = (str(path / word) if _is_own_file(path, word) else word for word in words)
    if _is_own_file(path, words[0]):
        return Command([program, *rest], [path])
    if program in ("python", "python3"):
        return Command([sys.executable, "-B", "-X", "utf8", *rest], [path, *python_runtime()])
    if os.path.isabs(program):
        return Command([program, *rest], [path])  # Naming a path must not make it readable.
    found = None if os.path.dirname(program) or "\0" in program else shutil.which(program)
    if not found:
        raise Fault("load", f"needs the program {program!r}, which is not installed here")
    real = Path(found).resolve()
    libraries = [real.parents[1] / "lib"] if real.parent.name == "bin" else []
    return Command([found, *rest], [path, real, *libraries])


def environment(scratch: Path, seed: int) -> dict[str, str]:
    """Nothing of the organiser's, except what Windows needs to start a program."""
    homes, system = ["HOME", "TMPDIR", "TMP", "TEMP"], {"PATH": os.defpath}
    if sys.platform == "win32":
        homes += ["USERPROFILE", "APPDATA", "LOCALAPPDATA"]
        root = os.environ["SYSTEMROOT"]
        system = {"SYSTEMROOT": root, "PATH": os.path.join(root, "System32")}
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    fixed = {"LANG": "C.UTF-8", "PYTHONHASHSEED": str(seed % 2**32)}
    return dict.fromkeys(homes, str(scratch)) | one_thread | system | fixed


@cache
def python_runtime() -> list[Path]:
    """Parts of Python's prefix, not all of it: that may be the organiser's project folder."""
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
    """Where libraries lie that a process with another home folder would not find."""
    folders = {str(Path(msgspec.__file__).parents[1])}
    if site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()):
        folders.add(site.getusersitepackages())
    return sorted(map(Path, folders - set(site.getsitepackages())))


def _is_own_file(folder: Path, word: str) -> bool:
    inside = Path(os.path.normpath(folder / word))
    return inside != folder and inside.is_relative_to(folder) and os.path.exists(inside)
