"""Runs Python as an ordinary user. Start it as root, in a mount namespace of its own.

Python or the project may lie below a folder that only root can enter. In this namespace, that
folder is replaced by an open one that holds nothing else.
"""

import os
import subprocess
import sys
from pathlib import Path

NOBODY = 65534

needed = {Path(each).resolve() for each in (sys.base_prefix, sys.prefix, Path(__file__).parents[3])}
handles = {folder: os.open(folder, os.O_PATH) for folder in sorted(needed)}
os.chdir("/")
for folder, handle in handles.items():
    for parent in reversed(folder.parents):
        if parent.exists() and not parent.stat().st_mode & 0o001:
            subprocess.run(["mount", "-n", "-t", "tmpfs", "tmpfs", parent], check=True)
    if not folder.exists():
        folder.mkdir(parents=True)
        source = f"/proc/{os.getpid()}/fd/{handle}"
        subprocess.run(["mount", "-n", "--no-canonicalize", "--bind", source, folder], check=True)
os.setgroups([])
os.setgid(NOBODY)
os.setuid(NOBODY)
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
