"""A Python bot starts here: `python boot.py RESTRICTIONS BOT CABO_FOLDER [SITE]...`.

It imports the two packages by their paths, because a confined process may not be allowed to
list the folders that hold them. RESTRICTIONS are those of lock_in.py, and empty off Linux.
Without a BOT, the process is a fork server, and forks a copy of itself for each bot.
"""

import os
import site
import sys
from importlib.util import module_from_spec, spec_from_file_location


def _import(folder: str) -> None:
    spec = spec_from_file_location(os.path.basename(folder), os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)


def _is_denied(folder: str) -> bool:
    try:
        os.scandir(folder).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


if __name__ == "__main__":
    restrictions, bot, cabo_folder, *site_folders = sys.argv[1:]
    _import(os.path.dirname(os.path.dirname(__file__)))
    for site_folder in site_folders:
        site.addsitedir(site_folder)
    _import(cabo_folder)

    from cabo_bots.child.lock_in import lock_in
    from cabo_bots.child.serve import serve

    if not bot:
        from cabo_bots.child.fork_server import fork_for_each_bot

        restrictions, bot = fork_for_each_bot()
    if restrictions:
        os.close(lock_in(restrictions))
        # From Python 3.15, formatting a failed import lists each of these folders.
        sys.path[:] = [folder for folder in sys.path if not _is_denied(folder)]
    sys.argv = [bot]
    serve(bot)
