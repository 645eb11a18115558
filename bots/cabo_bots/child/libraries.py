"""Fitting libraries to a bot's process, each as it is imported, so that other bots do not pay."""

import errno
import os
import random
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any

SEMAPHORE_BYTES = 64


def patch_libraries(seed: int) -> None:
    random.seed(seed)
    _show_one_core()
    patches: dict[str, Callable[[Any], object]] = {"numpy.random": lambda m: _seed_numpy(m, seed)}
    if sys.platform == "linux":  # /dev/shm is shared with everybody, so no bot may use it.
        patches |= {
            "multiprocessing": _fork_by_default,
            "multiprocessing.synchronize": _use_private_semaphores,
            "multiprocessing.heap": lambda module: setattr(module.Arena, "_dir_candidates", []),
        }
    if sys.platform == "linux" and _is_refused(os.listdir, "/"):  # It is confined.
        _fit_file_calls()
        patches["multiprocessing.managers"] = _refuse_managers
        if _is_refused(os.kill, os.getpid(), 0):
            patches["multiprocessing.popen_fork"] = _terminate_without_signals
    sys.meta_path.insert(0, _ImportPatcher(patches))


class _ImportPatcher:
    def __init__(self, patches: dict[str, Callable[[Any], object]]) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._patches or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        run = loader.exec_module
        loader.exec_module = lambda module: (run(module), self._patches[name](module))
        return spec


def _is_refused(call: Callable[..., object], *arguments: object) -> bool:
    try:
        call(*arguments)
    except PermissionError:
        return True
    return False


def _show_one_core() -> None:
    """Size every pool for one core: the time of all of a bot's processes counts together."""
    counts: dict[str, object] = {"cpu_count": lambda: 1, "process_cpu_count": lambda: 1}
    if sys.platform == "linux":
        core = min(os.sched_getaffinity(0))
        counts["sched_getaffinity"] = lambda _pid: {core}
    vars(os).update({name: count for name, count in counts.items() if hasattr(os, name)})


def _fit_file_calls() -> None:
    """Make calls that Landlock cannot guard work in the scratch folder, and fail outside it.

    This only tells the author. The system call filter is what keeps other files unchanged.
    """
    scratch = os.path.join(os.getcwd(), "")

    def only_in_scratch(call: Callable[..., None]) -> Callable[..., None]:
        def checked(path: Any, *arguments: object, **keywords: object) -> None:
            if not isinstance(path, int):
                place = os.path.abspath(os.fsdecode(path))
                if not os.path.join(place, "").startswith(scratch):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
            call(path, *arguments, **keywords)

        return checked

    def truncate(path: Any, length: int) -> None:
        with open(path, "r+b", buffering=0, closefd=not isinstance(path, int)) as file:
            file.truncate(length)

    vars(os).update(chmod=only_in_scratch(os.chmod), utime=only_in_scratch(os.utime))
    vars(os).update(truncate=truncate)  # Before Linux 6.2, only an open file may be truncated.


def _refuse_managers(module: Any) -> None:
    def start(*_arguments: object, **_keywords: object) -> None:
        raise PermissionError(
            "a Manager needs a socket, and a confined bot is not allowed one. Share data by "
            "multiprocessing's Queue, Pipe, Value or Array"
        )

    module.BaseManager.start = start


def _terminate_without_signals(module: Any) -> None:
    """Have a child end itself when its parent asks. Before Linux 6.12, a bot can send no signal.

    The request is a byte in the pipe by which multiprocessing lets a child watch its parent.
    """
    from _thread import start_new_thread

    def ask(process: Any, signal: int) -> None:
        if process.returncode is None:
            with suppress(OSError):
                os.write(process.finalizer._args[1], bytes([signal]))

    def listen() -> None:
        if asked := os.read(sys.modules["multiprocessing"].parent_process().sentinel, 1):
            os._exit(128 + asked[0])

    module.Popen._send_signal = ask
    module.util.register_after_fork(module, lambda _module: start_new_thread(listen, ()))


def _seed_numpy(module: Any, seed: int) -> None:
    """Seed NumPy's global generator, and the source of each `default_rng()`."""
    module.seed(seed % 2**32)
    module.bit_generator.randbits = random.Random(seed).getrandbits


def _fork_by_default(module: Any) -> None:
    module.context._default_context._default_context = module.get_context("fork")


def _use_private_semaphores(module: Any) -> None:
    """Make semaphores nameless, in memory that only this process's forks share."""
    import ctypes
    import mmap

    real, pages = module._multiprocessing.SemLock, []

    def make(kind: int, value: int, most: int, name: str, is_for_forks: bool) -> object:
        if not is_for_forks:
            raise OSError('a bot can start processes only by multiprocessing\'s "fork" method')
        pages.append(page := mmap.mmap(-1, SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return real._rebuild(address, kind, most, None)

    module._multiprocessing = SimpleNamespace(SemLock=make)
