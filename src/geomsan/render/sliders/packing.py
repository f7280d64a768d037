"""Many versions of some HTML, with what they have in common stored once."""

from geomsan.model.patterns import deferred

_BEFORE_TAG = deferred(r"(?=<[^/])|(?<=\n)(?!<)")


class Pool:
    """Pieces, each a tag or a line, in the order they were first seen."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._places: dict[str, int] = {}

    def pack(self, text: str) -> list[int]:
        """The text as runs of pieces: the start and the end of each run, in turn."""
        runs: list[int] = []
        for piece in filter(None, _BEFORE_TAG.split(text)):
            place = self._places.setdefault(piece, len(self.pieces))
            if place == len(self.pieces):
                self.pieces.append(piece)
            if runs and runs[-1] == place:
                runs[-1] += 1
            else:
                runs += [place, place + 1]
        return runs
