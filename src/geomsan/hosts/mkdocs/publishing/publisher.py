"""Moves a finished site into place: `python publisher.py SITE STAGING [created]`.

It is a process of its own, so that killing the build at any moment leaves either the old site
or the new one, and no staging folder. It publishes only if it reads "publish", or "merge" to
keep the site's other files. With `created`, the site's folder is new, and goes if it stays empty.
Only the standard library can be imported.
"""

import os
import shutil
import signal
import sys
import threading
import time

PREFIX = ".geomsan-"
_THREADS = 4


def _lock(folder: str, *, wait: bool) -> bool:
    """Hold the folder until this process ends."""
    if sys.platform == "win32":
        return wait
    import fcntl

    try:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError:
        return False
    return True


def _is_abandoned(staging: str) -> bool:
    """As by a build whose machine went down. A new folder may not be locked yet."""
    try:
        return time.time() - os.path.getmtime(staging) > 60 and _lock(staging, wait=False)
    except OSError:
        return False


def _publish(site: str, staging: str) -> None:
    new = os.listdir(staging)
    old = os.path.join(staging, PREFIX + "old")
    os.mkdir(old)
    # As in MkDocs, hidden entries such as .git stay. Renaming needs no free space.
    for name in os.listdir(site):
        path = os.path.join(site, name)
        is_litter = name.startswith(PREFIX) and _is_abandoned(path)
        if name in new or not name.startswith(".") or is_litter:
            os.rename(path, os.path.join(old, name))
    for name in new:
        os.rename(os.path.join(staging, name), os.path.join(site, name))
    _delete_folders(old)


def _delete_folders(parent: str) -> None:
    """Side by side, since the build is waiting and each takes the disk a while."""
    folders = iter([os.path.join(parent, name) for name in os.listdir(parent)])

    def delete() -> None:
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    threads = [threading.Thread(target=delete) for _ in range(_THREADS)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _merge(site: str, staging: str) -> None:
    for name in os.listdir(staging):
        new, old = os.path.join(staging, name), os.path.join(site, name)
        if os.path.isdir(new) and os.path.isdir(old):
            _merge(old, new)
        else:
            os.replace(new, old)


def main(site: str, staging: str, *, is_created: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        os.makedirs(staging, exist_ok=True)
        _lock(staging, wait=False)
        if move := {"publish\n": _publish, "merge\n": _merge}.get(sys.stdin.readline()):
            _lock(site, wait=True)
            move(site, staging)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if os.path.isdir(site) and not os.listdir(site) and is_created:
            os.rmdir(site)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], is_created=sys.argv[3:] == ["created"])
