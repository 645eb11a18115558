"""What a bot may use."""

import msgspec

from cabo import CaboError

MAX_PROCESSES = 16
MAX_OPEN_FILES = 128
MAX_DISK_BYTES = 64_000_000
MAX_SCRATCH_FILES = 1000
MAX_PRINT_BYTES, MAX_LOG_BYTES = 8_000, 1_000_000
"""Of output, for one request and for one batch."""
BUILD_SECONDS, BUILD_MEMORY_MB = 60, 1024
MAX_ANSWER_BYTES = 64_000
MIN_WALL_SECONDS = 5.0


class Limits(msgspec.Struct, frozen=True):
    """The limits on a bot that an organiser can set."""

    move_seconds: float = 1.0
    load_seconds: float = 10.0
    memory_mb: int = 1024
    confined: bool = True
    """Wherever the system can confine."""
    game_seconds: float | None = None
    """For thinking and waiting in a whole game. Without it, the limit grows with each move."""

    def __post_init__(self) -> None:
        times = (self.move_seconds, self.load_seconds, self.game_seconds)
        if not all(seconds is None or 0 < seconds < 1e6 for seconds in times):
            raise CaboError("A time limit must be above 0 seconds.")
        if not 32 <= self.memory_mb < 1e9:
            raise CaboError("The memory limit must be at least 32 MB.")


def wall_seconds(cpu_seconds: float) -> float:
    """Return the longest that one answer may take, waiting included."""
    return max(MIN_WALL_SECONDS, min(10 * cpu_seconds, 20 + 3 * cpu_seconds))


def game_seconds(limits: Limits, requests: int) -> float:
    """Return what a game allows: the limit that was set, or each move's time and one long wait."""
    return limits.game_seconds or requests * limits.move_seconds + wall_seconds(limits.move_seconds)


class MachineError(CaboError):
    """The machine failed a bot. That is nobody's forfeit."""
