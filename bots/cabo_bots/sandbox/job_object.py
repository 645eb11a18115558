"""A Windows Job Object, which holds a bot's processes, limits them and ends them all at once."""

import ctypes
import sys
from ctypes import wintypes

from cabo_bots.sandbox import reaper
from cabo_bots.sandbox.limits import MAX_PROCESSES, Limits

assert sys.platform == "win32"

_PROCESS_IDS, _EXTENDED_LIMITS = 3, 9
_ACTIVE_PROCESS = 0x8
_JOB_MEMORY = 0x200
_DIE_ON_UNHANDLED_EXCEPTION = 0x400
_KILL_ON_CLOSE = 0x2000
_SET_QUOTA, _TERMINATE, _SUSPEND_RESUME = 0x100, 0x1, 0x800
_SELF = wintypes.HANDLE(-1)

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that stay 0 lumped together."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("ids", ctypes.c_size_t * 256),
    )


class JobObject:
    """Windows closes it if the runner dies, and that ends the bot too."""

    CREATION_FLAGS = 0x4  # Suspended, so that the bot starts nothing before it is held.

    def __init__(self, leader: int, limits: Limits) -> None:
        # One process too many must be able to start, for the watchdog to name the fault.
        caps = _Limits(processes=MAX_PROCESSES + 1, job_memory=limits.memory_mb << 20)
        caps.flags = _ACTIVE_PROCESS | _JOB_MEMORY | _DIE_ON_UNHANDLED_EXCEPTION | _KILL_ON_CLOSE
        self._handle = _new_job(caps)
        rights = _SET_QUOTA | _TERMINATE | _SUSPEND_RESUME
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(rights, False, leader)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
        finally:
            _kernel.CloseHandle(process)

    def members(self) -> list[int]:
        found = _Members()
        size = ctypes.sizeof(found)
        _kernel.QueryInformationJobObject(
            self._handle, _PROCESS_IDS, ctypes.byref(found), size, None
        )
        return list(found.ids[: found.listed])

    def kill(self) -> None:
        if self._handle:
            _kernel.TerminateJobObject(self._handle, 1)

    def close(self) -> None:
        handle, self._handle = self._handle, wintypes.HANDLE()
        _kernel.CloseHandle(handle)


def end_children_with_this_process() -> None:
    """Hold every later child from its start, for a process that may be killed at any moment.

    A bot that has not yet joined its own Job would otherwise stay suspended for ever.
    """
    reaper.start()  # It must outlive this process, so it starts outside the Job.
    _checked(_kernel.AssignProcessToJobObject(_new_job(_Limits(flags=_KILL_ON_CLOSE)), _SELF))


def _new_job(limits: _Limits) -> wintypes.HANDLE:
    job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
    size = ctypes.sizeof(limits)
    _checked(_kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), size))
    return job


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
