"""A site is built beside the last good one, and replaces it only once it has passed."""

import os
import subprocess
import sys

from geomsan.hosts.mkdocs.publishing import publisher
from geomsan.model.findings import CannotRun


class Staging:
    def __init__(self, site: str) -> None:
        self.site = site
        # Inside the site, it is on the same file system and needs no other permission.
        self.folder = os.path.join(site, publisher.PREFIX + os.urandom(4).hex())
        created = [] if os.path.isdir(site) else ["created"]
        self._publisher = subprocess.Popen(
            [sys.executable, "-I", "-S", publisher.__file__, site, self.folder, *created],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            os.makedirs(self.folder, exist_ok=True)
        except OSError as error:
            self._publisher.kill()
            raise CannotRun(f"cannot write to {site}: {error.strerror}") from None

    def publish(self, *, keeps_others: bool) -> None:
        self._publisher.communicate(b"merge\n" if keeps_others else b"publish\n")
        if self._publisher.returncode:
            raise CannotRun(f"the built site could not be moved into {self.site}")

    def discard(self) -> None:
        if self._publisher.returncode is None:
            self._publisher.communicate()
