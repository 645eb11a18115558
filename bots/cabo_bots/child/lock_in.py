"""What a new process does to itself on Linux before it becomes a bot.

`python lock_in.py RESTRICTIONS PROGRAM...` then runs the program, and boot.py calls `lock_in`
itself. The runner has prepared the rules, so this needs only the standard library. It does not run
between a fork and an exec, where a lock held by another of the runner's threads is never freed.
"""

import os
import sys

_ADD_RULE, _RESTRICT_SELF, _PATH_BENEATH, _READ_FILE_AND_DIR = 445, 446, 1, 0b1100
_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER = 38, 22, 2


def lock_in(restrictions: str) -> int:
    """Apply the resource limits and the confinement to this process.

    `restrictions` are numbers: the descriptor for errors, those of the Landlock rules and the
    seccomp filter (-1 without confinement), and then each resource limit and its value.

    Returns the first, which the caller closes before any of the bot's code runs.
    """
    if sys.platform != "linux":
        raise NotImplementedError
    error_pipe, ruleset, syscalls, *caps = map(int, restrictions.split(","))
    try:
        import resource

        if ruleset >= 0:
            _confine(ruleset, syscalls)
        for kind, cap in zip(caps[::2], caps[1::2]):
            resource.setrlimit(kind, (cap, cap))
    except BaseException as error:
        os.write(error_pipe, f"confine {error}".encode())
        os._exit(1)
    return error_pipe


def _confine(ruleset: int, syscalls: int) -> None:
    if sys.platform != "linux":
        raise NotImplementedError
    import ctypes

    libc, word = ctypes.CDLL(None, use_errno=True), ctypes.c_ulong

    def call(name: str, *arguments: object) -> None:
        if getattr(libc, name)(*(word(a) if isinstance(a, int) else a for a in arguments)):
            raise OSError(f"{name} failed: {os.strerror(ctypes.get_errno())}")

    class Program(ctypes.Structure):
        _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    # Every ctypes object is made first: making one may import a module, which Landlock would deny.
    instructions = os.read(syscalls, 65536)
    program = Program(len(instructions) // 8, instructions)
    no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    own = os.open("/proc/self", os.O_PATH)
    rule = _READ_FILE_AND_DIR.to_bytes(8, sys.byteorder) + own.to_bytes(4, sys.byteorder)
    call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    call("capset", *no_capabilities)  # Root becomes as weak as anybody.
    call("prctl", _SET_SECCOMP, _FILTER, ctypes.byref(program), 0, 0)
    for descriptor in (own, ruleset, syscalls):
        os.close(descriptor)


if __name__ == "__main__" and sys.platform == "linux":
    import signal

    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    error_pipe = lock_in(sys.argv[1])
    os.set_inheritable(error_pipe, False)
    try:
        os.execv(sys.argv[2], sys.argv[2:])
    except OSError as error:
        os.write(error_pipe, f"start {error.errno}".encode())
        os._exit(1)
