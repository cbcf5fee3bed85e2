"""OpenSearch refuses to run as root, so root's node runs as `nobody`.

That account cannot pass through /root or a private temporary folder. Opening those up would
expose the rest of them, so the node is given another way to its own folder.
"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError

SYSTEM_HOME = Path("/var/lib/rootdex")
SYSTEM_CACHE = Path("/var/cache/rootdex")

_BIND_AND_DROP = (
    'mount --bind "$1" "$2" && user=$3 && group=$4 && shift 4 && '
    'exec setpriv --reuid "$user" --regid "$group" --clear-groups --no-new-privs "$@"'
)
_PRIVATE_MOUNTS = ["unshare", "--mount", "--propagation", "slave"]


def is_root() -> bool:
    return os.geteuid() == 0


def node_account() -> tuple[int, int]:
    """The user and group ids that the node runs under."""
    if not is_root():
        return os.geteuid(), os.getegid()
    import pwd

    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid


def is_reachable(path: Path) -> bool:
    """Whether the node's account may pass through every existing folder down to `path`."""
    path = path.resolve()
    folders = [folder for folder in (path, *path.parents) if folder.exists()]
    return not is_root() or all(folder.stat().st_mode & 0o001 for folder in folders)


def make_passable(folder: Path) -> None:
    """Create `folder` and its missing parents so that the node can pass, whatever the umask."""
    if not folder.exists():
        make_passable(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)


def require_own(folder: Path) -> None:
    """A command under sudo must not take a user's node away from them."""
    if folder.exists() and folder.stat().st_uid not in (os.geteuid(), node_account()[0]):
        raise RootdexError(
            f"{folder} belongs to another user. Run this as that user, or set another ROOTDEX_HOME."
        )


def hand_over(folder: Path) -> None:
    """Give the node a folder that no other user can read."""
    folder.mkdir(mode=0o700, exist_ok=True)
    user, group = node_account()
    if is_root() and folder.stat().st_uid != user:
        # Root owns a folder that is new, or that it has restored from a backup.
        for path in (*folder.rglob("*"), folder):
            os.chown(path, user, group, follow_symlinks=False)


def way_in(folder: Path) -> tuple[Path, list[str], dict[str, Any]]:
    """Create `folder`. Give its path as the node sees it, a command prefix and Popen options."""
    user, group = node_account()
    dropped = {"user": user, "group": group, "extra_groups": []} if is_root() else {}
    if is_reachable(folder):
        make_passable(folder)
        return folder.resolve(), [], dropped
    if _may_mount():
        mount_point = SYSTEM_CACHE / "mount"
        make_passable(folder)
        make_passable(mount_point)
        arguments = [str(value) for value in (folder, mount_point, user, group)]
        return mount_point, [*_PRIVATE_MOUNTS, "sh", "-c", _BIND_AND_DROP, "sh", *arguments], {}
    # Containers seldom allow mounts. There the files live elsewhere, behind a link.
    outside = SYSTEM_HOME / "linked" / uuid4().hex
    make_passable(outside.parent)
    make_passable(folder)
    shutil.move(folder, outside)
    outside.chmod(0o755)
    folder.symlink_to(outside)
    return outside, [], dropped


def _may_mount() -> bool:
    if not all(shutil.which(program) for program in ("unshare", "mount", "setpriv")):
        return False
    return subprocess.run([*_PRIVATE_MOUNTS, "true"], capture_output=True).returncode == 0
