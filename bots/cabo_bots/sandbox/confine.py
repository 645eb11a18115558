"""Confinement on Linux, without root: Landlock guards files and signals, seccomp the rest."""

import errno
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from cabo_bots.sandbox.launch import Command, python_runtime
from cabo_bots.sandbox.limits import MAX_DISK_BYTES, MAX_OPEN_FILES, Limits, MachineError

SYSTEM = [
    *(f"{root}/{part}" for root in ("", "/usr", "/usr/local") for part in ("bin", "lib", "lib64")),
    *("/usr/libexec", "/usr/share", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf"),
    *(
        found
        for part in ("security", "*.cfg", "*.properties")
        for found in glob(f"/etc/java*/{part}")
    ),
    *("/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo"),
]


def is_readable_by_bots(path: Path) -> bool:
    runtime = (*map(Path, SYSTEM), *python_runtime())
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in runtime)


def why_unconfined(limits: Limits) -> str | None:
    """Return why bots are not confined, or None if they are.

    Only a system without Landlock is excused. Any other failure to confine raises `MachineError`.
    """
    return _why_unsupported() if limits.confined else "confinement was turned off"


def cannot_confine(reason: object) -> MachineError:
    return MachineError(
        f"Bots cannot be confined, though this system has Landlock: {reason}. Install libseccomp "
        "and Cabo again, or if you trust the bots, add --unconfined."
    )


class Restrictions(NamedTuple):
    """What lock_in.py is told, and the descriptors that it must inherit."""

    text: str = ""
    descriptors: tuple[int, ...] = ()


@contextmanager
def restrictions_for(
    limits: Limits, own: Iterable[Path], scratch: Path, error_pipe: int
) -> Iterator[Restrictions]:
    if sys.platform != "linux":
        yield Restrictions()
        return
    import resource

    caps = {
        resource.RLIMIT_DATA: limits.memory_mb << 20,
        resource.RLIMIT_FSIZE: MAX_DISK_BYTES + 1,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    numbers: list[int] = []
    for kind, cap in caps.items():
        _, hard = resource.getrlimit(kind)
        numbers += (kind, cap if hard == resource.RLIM_INFINITY else min(cap, hard))
    with ExitStack() as stack:
        rules = (-1, -1) if why_unconfined(limits) else _rules(own, scratch, stack)
        yield _restrictions(error_pipe, rules, numbers)


def _restrictions(
    error_pipe: int, rules: tuple[int, int], caps: Iterable[int] = ()
) -> Restrictions:
    inherited = tuple(descriptor for descriptor in (error_pipe, *rules) if descriptor >= 0)
    return Restrictions(",".join(map(str, (error_pipe, *rules, *caps))), inherited)


@cache
def _why_unsupported() -> str | None:
    if sys.platform != "linux":
        return "only Linux can confine them"
    if not _landlock_version():
        return "this system lacks Landlock (Linux 5.13)"
    with ExitStack() as stack:
        restrictions = _restrictions(1, _rules(python_runtime(), None, stack))
        trial = subprocess.run(
            Command([sys.executable, "-I", "-S", "-c", ""], []).line(restrictions.text),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=restrictions.descriptors[1:],
            start_new_session=True,
            env={},
        )
    if trial.returncode:
        said = trial.stdout.decode(errors="replace").strip().removeprefix("confine ")
        raise cannot_confine(said[-300:] or f"a trial ended with status {trial.returncode}")
    return None


@cache
def _landlock_version() -> int:
    """Ask the kernel itself, so that a broken library is not taken for an old system."""
    import ctypes

    version: int = ctypes.CDLL(None, use_errno=True).syscall(444, None, ctypes.c_size_t(0), 1)
    # An old container's own filter answers EPERM to the calls that it does not know.
    if version < 0 and ctypes.get_errno() not in (errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM):
        raise cannot_confine(os.strerror(ctypes.get_errno()))
    return max(version, 0)


def _rules(own: Iterable[Path], scratch: Path | None, stack: ExitStack) -> tuple[int, int]:
    """Open the descriptors of the Landlock rules and of the seccomp filter."""
    try:
        reading, writing = os.pipe()
        stack.callback(os.close, reading)
        with open(writing, "wb") as pipe:
            pipe.write(_syscall_filter())
        return _file_rules(own, scratch, stack), reading
    except Exception as error:  # Each library has its own exceptions.
        raise cannot_confine(f"{type(error).__name__}: {error}") from None


def _file_rules(own: Iterable[Path], scratch: Path | None, stack: ExitStack) -> int:
    if sys.platform != "linux":
        raise NotImplementedError
    import py_landlock as landlock
    from py_landlock import AccessFs as Access
    from py_landlock import abi

    version = landlock.get_abi_version()
    guarded = abi.get_supported_fs(version)
    ruleset = landlock.create_ruleset(
        landlock.RulesetAttr(
            guarded, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )
    stack.callback(os.close, ruleset)

    def allow(path: Path, access: Access) -> None:
        descriptor = os.open(path, os.O_PATH)
        try:
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(access & guarded, descriptor))
        finally:
            os.close(descriptor)

    run, write = Access.READ_FILE | Access.EXECUTE, Access.WRITE_FILE | Access.TRUNCATE
    for path in (*map(Path, SYSTEM), *own):
        if os.path.exists(path):
            allow(path, run | Access.READ_DIR if path.is_dir() else run)
    allow(Path(os.devnull), run | write)
    if scratch:
        make = Access.MAKE_REG | Access.MAKE_DIR | Access.MAKE_SYM | Access.REFER
        remove = Access.REMOVE_FILE | Access.REMOVE_DIR
        allow(scratch, Access.READ_FILE | Access.READ_DIR | write | make | remove)
    return int(ruleset)


@cache
def _syscall_filter() -> bytes:
    from cabo_bots.sandbox.syscalls import allowed_syscalls

    reading, writing = os.pipe()  # Not a file, since the disk may be full.
    with open(reading, "rb") as program:
        with open(writing, "wb") as pipe:
            allowed_syscalls(_landlock_version()).export_bpf(pipe)
        return program.read()
