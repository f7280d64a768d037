"""What a result depends on."""

from dataclasses import dataclass, field

type Dependency = tuple[str, str]  # An aspect, and the path or name that has it.

# The aspects of a path that code can look at. What it leaves there is the aspect "written".
INPUTS = ("content", "kind", "size", "status", "listing")
NEVER = "never"  # A fingerprint that matches nothing.


@dataclass
class Dependencies:
    fingerprints: dict[Dependency, str] = field(default_factory=dict)
    volatile: str = ""  # What the code does that no fingerprint covers.
    unseeded: bool = False  # It was seen to draw random numbers without a seed.
    unwatched: bool = False  # It may have read or written files that are not listed here.
    starts_processes: bool = False
    modules: dict[str, str] = field(default_factory=dict)
    created: set[str] = field(default_factory=set)  # The written paths that were not there before.
    real_names: dict[str, str] = field(default_factory=dict)  # Of paths that lead through links.

    def absorb(self, other: Dependencies) -> None:
        for key, fingerprint in other.fingerprints.items():
            if (
                self.fingerprints.setdefault(key, fingerprint) != fingerprint
                and key[0] != "written"
            ):
                self.fingerprints[key] = NEVER
        self.volatile = self.volatile or other.volatile
        self.unseeded |= other.unseeded
        self.unwatched |= other.unwatched
        self.starts_processes |= other.starts_processes
        self.modules |= other.modules
        self.created |= other.created
        self.real_names |= other.real_names

    def conditions(self) -> dict[Dependency, str]:
        """The fingerprints, but for how the code found the files that it went on to change."""
        written = {self.real_names.get(name, name) for name in self.paths("written")}
        return {
            (aspect, name): fingerprint
            for (aspect, name), fingerprint in self.fingerprints.items()
            if aspect not in (*INPUTS, "stamp") or self.real_names.get(name, name) not in written
        }

    def paths(self, *aspects: str) -> list[str]:
        return [path for aspect, path in self.fingerprints if aspect in aspects]
