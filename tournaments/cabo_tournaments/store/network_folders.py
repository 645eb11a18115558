"""Whether a folder lies on another machine, where SQLite cannot share memory between programs."""

import re
from contextlib import suppress
from pathlib import Path

_KINDS = re.compile(
    "nfs|cifs|smb|afp|^afs|9p|dav|sshfs|rclone|gvfs|ceph|gluster|lustre|vboxsf|vmhgfs|drvfs"
    "|virtiofs"
)


def is_on_network(path: Path) -> bool:
    import psutil

    with suppress(OSError):
        real = path.resolve()
        mounts = [m for m in psutil.disk_partitions(all=True) if real.is_relative_to(m.mountpoint)]
        if not mounts:
            return real.drive.startswith("\\\\")
        mount = max(reversed(mounts), key=lambda each: len(each.mountpoint))
        return "remote" in mount.opts.split(",") or bool(_KINDS.search(mount.fstype))
    return False
