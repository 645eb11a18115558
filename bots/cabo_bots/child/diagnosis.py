"""A Python bot's exception, worded for its author."""

import errno
from pathlib import Path

from cabo import View, files
from cabo_bots.child.fault import BotFault, FaultKind

_ALONE = "a script runs alone: put bot.py and its other files in a folder, and name the folder"


def diagnose(kind: FaultKind, error: BaseException, home: Path) -> BotFault:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if Path(frame.filename).is_relative_to(home)]
    while report.stack and Path(report.stack[0].filename).parent == Path(__file__).parent:
        del report.stack[0]  # The loader's own frames.
    where = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
    text = str(error)[:300]
    if isinstance(error, SyntaxError) and error.filename:
        where, text = f" at {Path(error.filename).name}, line {error.lineno}", error.msg
    what = f"raised {type(error).__name__}{where}: {text}".removesuffix(": ")
    if isinstance(error, TypeError) and not report.stack:
        what += " (act and the hooks take one argument, view, after self in a cabo.Bot)"
    elif advice := _advice(error, home.is_dir()):
        what += f" ({advice})"
    if isinstance(error, MemoryError):
        kind, what = "memory", f"ran out of memory{where}"
    elif isinstance(error, SystemExit) and kind != "load":
        kind, what = "exit", f"called exit(){where}"
    return BotFault(kind, what, "".join(report.format()) if report.stack or where else "")


def _advice(error: BaseException, is_folder: bool) -> str:
    match error:
        case ModuleNotFoundError() if "extra" in str(error):  # Its own words name the way out.
            return ""
        case ModuleNotFoundError():
            advice = "a library must be installed beside Cabo"
            return advice if is_folder else f"{advice}; {_ALONE}"
        case PermissionError(errno=None):  # Its own words give the reason.
            return ""
        case PermissionError(errno=errno.EPERM):
            return "a confined bot may not open a socket, or change owners or other processes"
        case PermissionError() if str(error.filename).startswith(("/dev/shm", "/psm_")):
            return "a confined bot may not use shared_memory: use multiprocessing's Array or Value"
        case PermissionError() | FileNotFoundError() if is_folder:
            return "a bot reads its own files beside __file__, and writes to its working folder"
        case PermissionError() | FileNotFoundError():
            return _ALONE
        case EOFError() if "reading a line" in str(error):
            return "a bot has no keyboard"
        case AttributeError(obj=View(), name=str(name)):
            return files.suggest(name, View.__struct_fields__).strip(" .")
        case TypeError() if "View' object is not subscriptable" in str(error):
            return "write view.options, not view['options']"
        case TypeError() | AttributeError() if "'tuple' object" in str(error):
            return "a view cannot be changed: copy a part with list()"
    if type(error).__name__ == "BdbQuit":
        return "breakpoint() needs: cabo bot debug, or cabo bot check --in-process"
    return ""
