"""Confinement on Linux, without root: Landlock guards files and signals, seccomp the rest."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from cabo_bots.launch import python_runtime
from cabo_bots.limits import MAX_DISK_BYTES, MAX_OPEN_FILES, Limits

SYSTEM = [
    *(f"{root}/{part}" for root in ("", "/usr", "/usr/local") for part in ("bin", "lib", "lib64")),
    *("/usr/libexec", "/usr/share", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf"),
    *("/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo"),
]


def is_readable_by_bots(path: Path) -> bool:
    runtime = (*map(Path, SYSTEM), *python_runtime())
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in runtime)


def why_unconfined(limits: Limits) -> str | None:
    """Why bots cannot be confined here, or None if they are."""
    return _obstacle() if limits.confined else "confinement was turned off"


def preparation(limits: Limits, own: Iterable[Path], scratch: Path) -> Callable[[], None] | None:
    """What a new process does to itself before it becomes the bot."""
    if sys.platform != "linux":
        return None
    import resource

    lock_in = None if why_unconfined(limits) else _confinement(own, scratch)
    caps = {
        resource.RLIMIT_DATA: limits.memory_mb << 20,
        resource.RLIMIT_FSIZE: MAX_DISK_BYTES + 1,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }

    def prepare() -> None:
        if lock_in:
            lock_in()
        for kind, cap in caps.items():
            _, hard = resource.getrlimit(kind)
            cap = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
            resource.setrlimit(kind, (cap, cap))

    return prepare


@cache
def _obstacle() -> str | None:
    if sys.platform != "linux":
        return "only Linux can confine them"
    try:
        trial = _confinement(python_runtime(), None)
        subprocess.run([sys.executable, "-I", "-S", "-c", ""], preexec_fn=trial, check=True, env={})
    except Exception as error:  # Each library has its own way to say that the system lacks it.
        return f"this system lacks Landlock (Linux 5.13) or libseccomp: {error}"
    return None


def _confinement(own: Iterable[Path], scratch: Path | None) -> Callable[[], None]:
    """Does the slow work now, since little is safe between a fork and an exec."""
    import ctypes

    from py_landlock import AccessFs, Landlock

    from cabo_bots.syscalls import allowed_syscalls

    read = AccessFs.READ_FILE | AccessFs.EXECUTE
    landlock = Landlock(strict=False)
    for path in (*map(Path, SYSTEM), *own):
        if os.path.exists(path):
            landlock.add_path_rule(path, access=read | AccessFs.READ_DIR if path.is_dir() else read)
    landlock.add_path_rule(os.devnull, access=read | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    if scratch:
        landlock.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER)
    syscalls = allowed_syscalls(signals_are_scoped=landlock.abi_version >= 6)
    capset = ctypes.CDLL(None).capset
    header, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()

    def lock_in() -> None:
        landlock.allow_read("/proc/self").apply()
        if capset(header, no_capabilities):  # Root becomes as weak as anybody.
            raise OSError("cannot drop capabilities")
        syscalls.load()

    return lock_in
