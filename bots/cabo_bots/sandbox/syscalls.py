"""The system calls that a confined bot may make. Every other one fails.

Left out on purpose: sockets; setsid and setpgid, so that one signal ends all of a bot's processes;
and shared memory and message queues, which outlive a bot. Landlock does not guard a file's owner,
mode or times, so no call may change them.
"""

import errno
import os
from typing import Any

import pyseccomp as seccomp

_FREE = """
read write readv writev pread64 pwrite64 preadv pwritev close close_range lseek dup dup2 dup3
stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
renameat2 link linkat symlink symlinkat
ftruncate fsync fdatasync fadvise64 umask sendfile copy_file_range
mmap munmap mremap mprotect madvise msync mincore brk membarrier get_mempolicy
pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl
epoll_wait epoll_pwait epoll_pwait2 timerfd_create timerfd_settime timerfd_gettime
sendto recvfrom sendmsg recvmsg shutdown getsockname getsockopt
clone fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list
rseq futex futex_waitv sched_yield sched_getaffinity sched_getparam sched_getscheduler getcpu
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
pause alarm setitimer getitimer restart_syscall
time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep getrusage
getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
getrlimit setrlimit uname getrandom capget
"""
# The C library falls back to an older call when one of these is "not implemented".
_UNKNOWN = "clone3 openat2 io_uring_setup pidfd_open"
# Copying a file sets its mode and times. These report success and do nothing.
_IGNORED = "chmod fchmod fchmodat fchmodat2 utime utimes futimesat utimensat"
_ATTRIBUTES = " ".join(
    f"{on}{verb}xattr" for on in ("", "l", "f") for verb in ("list", "get", "set", "remove")
)
_SIGNALS = "kill tkill tgkill"
_FCNTL = (0, 1, 2, 3, 4, 1030, 5, 36)  # Copy a descriptor, get or set its flags, ask about a lock.
_LOCKING = (6, 7, 37, 38)
_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # isatty, size, blocking, close-on-exec.
_AF_UNIX, _SOCK_STREAM = 1, 1
_GUARDS_TRUNCATE, _GUARDS_SIGNALS = 3, 6  # The versions of Landlock in Linux 6.2 and 6.12.


def allowed_syscalls(landlock_version: int) -> Any:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
                rules.add_rule(action, name, *conditions)

    add(seccomp.ALLOW, _FREE)
    add(seccomp.ERRNO(errno.ENOSYS), _UNKNOWN)
    add(seccomp.ERRNO(0), _IGNORED)
    add(seccomp.ERRNO(errno.ENOTSUP), _ATTRIBUTES)
    if landlock_version >= _GUARDS_TRUNCATE:
        add(seccomp.ALLOW, "truncate")
    if landlock_version >= _GUARDS_SIGNALS:
        add(seccomp.ALLOW, _SIGNALS)
    add(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            add(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, command))
    # SQLite needs its locks to succeed. Real ones on a library's file could carry word to a rival.
    add(seccomp.ERRNO(0), "flock")
    for command in _LOCKING:
        add(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # asyncio needs a connected pair. A datagram pair could send to any socket file.
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, _SOCK_STREAM)
    add(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, _AF_UNIX), is_stream)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            add(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    return rules
