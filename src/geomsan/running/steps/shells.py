"""The shells of named sessions, which live on between a worker's blocks."""

from geomsan.model.languages import shell_session
from geomsan.model.program import Run
from geomsan.patches import exec_shells
from geomsan.running.processes import supervisor


class Shells:
    def __init__(self) -> None:
        self._of_the_page: set[tuple[str, str]] = set()  # Seen from a slider's position.
        exec_shells.collect_output_in(lambda: supervisor.line().shell_output)

    def enter_position(self) -> None:
        self._of_the_page = set(exec_shells.live_shells())

    def refusal(self, block: Run) -> str:
        """Why the block cannot run here, if it cannot. All positions would talk to one shell."""
        if shell_session(block.language, block.session) not in self._of_the_page:
            return ""
        return (
            f"the shell of session `{block.session}` began above this slider's region, and cannot "
            "be copied for each position; give the region a session of its own"
        )

    def end(self) -> None:
        """As markdown-exec does. Left to find its input closed, a shell would run its traps."""
        for process in exec_shells.live_shells().values():
            if process.poll() is None:  # To a fork, its parent's shells seem to have ended.
                process.kill()
                process.wait()
