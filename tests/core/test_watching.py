"""However a page reaches its input, the cached verdict is the one that a fresh run gives."""

import random
import sqlite3
import struct
import sys
import time

import pytest

from geomsan.cache.dependencies import World
from geomsan.running.watching import seccomp
from support import block
from watching_support import cached_results, needs_the_kernel, on_both_paths, project_at

# Each sets x to the number in the file IN/value. Python's audit events show these.
PLAIN = {
    "open": "x = int(open('IN/value').read())",
    "pathlib": "import pathlib\nx = int(pathlib.Path('IN', 'value').read_bytes())",
    "moved": "import os\nos.chdir('IN')\nx = int(open('value').read())",
    "link": "x = int(open('IN/link').read())",
    "out-of-a-link": "x = int(open('IN-deep/../value').read())",
    "copy": "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as d:\n"
    "    x = int(open(shutil.copy('IN/value', d)).read())",
    "own-link": "import os, tempfile\nwith tempfile.TemporaryDirectory() as d:\n"
    "    os.symlink(os.path.abspath('IN'), d + '/in')\n    x = int(open(d + '/in/value').read())",
    "passing-link": "import os\nfor _ in range(2):\n    os.symlink('value', 'IN/own')\n"
    "    x = int(open('IN/own').read())\n    os.remove('IN/own')",
    "permission": "import os\nx = sum(os.access(f'IN/zero{n}', os.X_OK) for n in range(8))",
    "threads": "from concurrent.futures import ThreadPoolExecutor\n"
    "names = [f'IN/zero{n}' for n in range(7)] + ['IN/value']\n"
    "x = sum(ThreadPoolExecutor(8).map(lambda name: int(open(name).read()), names))",
    "resolve": "import os\ndef resolve():\n    return os.stat('IN/long').st_size\nx = resolve()",
    "resolve-path": "import pathlib\ndef resolve():\n"
    "    return pathlib.Path('IN/long').stat().st_size\nx = resolve()",
    "entry": "import os\nx = next(e for e in os.scandir('IN') if e.name == 'long').stat().st_size",
    "listing": "import os\nx = len(os.listdir('IN/many'))",
    "wal": "import sqlite3\n[(x,)] = sqlite3.connect('IN/linked.db').execute('select x from t')",
    "slider": None,
}
# Only the kernel sees these.
HIDDEN = {
    "shell": "import subprocess\nx = int(subprocess.check_output('cat IN/value', shell=True))",
    "shell-listing": "import os\nx = int(os.popen('ls IN/many | wc -l').read())",
    "shell-size": "import os\nx = int(os.popen('wc -c < IN/long').read())",
    "shell-link": "import os\n"
    "x = int(os.popen('d=$(mktemp -d); ln -s $PWD/IN/value $d/v; cat $d/v; rm -r $d').read())",
    "script": "import subprocess\nx = int(subprocess.check_output(['IN/script']))",
    "spawned": "import multiprocessing, pathlib\n"
    "with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
    "    x = int(pool.apply(pathlib.Path('IN/value').read_text))",
    "forked": "import multiprocessing, os\nwith multiprocessing.Pool(1) as pool:\n"
    "    x = pool.apply(os.stat, ['IN/long']).st_size",
    "bound-at-import": "import bound\nx = bound.read(b'IN/value')",
    "descriptor": "import os\nfolder = os.open('IN', os.O_RDONLY)\n"
    "x = int(os.read(os.open('value', os.O_RDONLY, dir_fd=folder), 9))",
    "attach": "import sqlite3\nc = sqlite3.connect(':memory:')\n"
    "c.executescript(open('IN/attach.sql').read())\n[(x,)] = c.execute('select x from other.t')",
}
BOUND = """
import ctypes
libc = ctypes.CDLL(None)
_open, _read = libc.open, libc.read
def read(path):
    buffer = ctypes.create_string_buffer(9)
    _read(_open(path, 0), buffer, 8)
    return int(buffer.value)
"""
SLIDER = """/// explore
    n: {from: 0, to: 1, step: 1, start: 0}

[NUMBER]{= int(open('IN/value').read())}
///
"""


def user_packages(project, folder):
    """A folder of installed packages that the test may edit, also in a virtual environment."""
    project.env["PYTHONUSERBASE"] = str(folder)
    packages = folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
    packages.mkdir(parents=True)
    project.env["PYTHONPATH"] = str(packages)
    return packages


class Input:
    """One number, in every form that a page may read it in."""

    def __init__(self, project, name):
        self.project, self.name = project, name
        folder = project.root / name
        project.write({f"{name}/zero{n}": "0" for n in range(8)})
        project.write({f"{name}/attach.sql": f"attach '{name}/real.db' as other;"})
        (folder / "deep").mkdir()
        (project.root / f"{name}-deep").symlink_to(folder / "deep")
        (folder / "link").symlink_to("value")
        (folder / "linked.db").symlink_to("real.db")
        # Kept open, so that changes stay in the write-ahead log.
        self.database = sqlite3.connect(folder / "real.db", isolation_level=None)
        self.database.executescript(
            "pragma synchronous = off; pragma journal_mode = wal;"
            "create table t (x); insert into t values (0)"
        )

    def set(self, number):
        texts = {"value": str(number), "long": "." * number, "script": f"#!/bin/sh\necho {number}"}
        texts |= {f"many/{n}": "" for n in range(number)}
        self.project.write({f"{self.name}/{path}": text for path, text in texts.items()})
        for path in ("script", *(f"zero{n}" for n in range(number))):
            (self.project.root / self.name / path).chmod(0o755)
        self.database.execute("update t set x = ?", (number,))


@on_both_paths
def test_the_cached_verdict_is_the_uncached_one(tmp_path, watched):
    rng = random.Random(11 + watched)
    project = project_at(tmp_path / "book", watched)
    (user_packages(project, tmp_path / "user") / "bound.py").write_text(BOUND)
    inputs, numbers = {}, {}
    for way, code in (PLAIN | HIDDEN).items():
        page, number = f"docs/{way}.md", rng.randint(1, 4)
        inputs[page], numbers[page] = Input(project, f"in-{way}"), number
        inputs[page].set(number)
        text = block(code) + "[NUMBER]{= x}" if code else SLIDER
        project.write({page: text.replace("IN", f"in-{way}").replace("NUMBER", str(number))})
    first = project.check()
    assert first.status == 0, first.output
    always = set() if watched else {f"docs/{way}.md" for way in HIDDEN}

    # Every input changes once, each in a round that the seed picks.
    pages = rng.sample(sorted(inputs), len(inputs))
    wrong, spawned = set(), "docs/spawned.md"
    for changed in (pages[:1], pages[1:9], pages[9:]):
        for page in changed:
            inputs[page].set(numbers[page] + rng.randint(1, 4))
        wrong.update(changed)
        cached = project.check("-v")
        assert {finding[0] for finding in cached.findings} == wrong, cached.output
        # Python's own imports list the project's folder, where the cache has appeared.
        assert cached.reran.keys() | {spawned} == {*changed, *always, spawned}, cached.reran
        assert all("this system cannot watch" in cached.reran[page] for page in always)
        if len(changed) > 1:
            assert cached.findings == project.check("--no-cache").findings


CHANGES_MEANWHILE = """
import os, time
x = int(open('x.txt').read())
open('ready', 'w').close()
while not os.path.exists('go'):
    time.sleep(0.01)
"""


@on_both_paths
def test_a_file_that_changes_while_the_page_runs(tmp_path, watched):
    project = project_at(tmp_path / "book", watched)
    project.write({"docs/a.md": block(CHANGES_MEANWHILE), "x.txt": "1"})
    with project.start("geomsan", "check") as process:
        while not (project.root / "ready").exists() and process.poll() is None:
            time.sleep(0.01)
        # Changed and changed back: the page may have read either.
        project.write({"x.txt": "2"}).write({"x.txt": "1", "go": ""})
        process.communicate()
    assert project.check("-v").reran == {"docs/a.md": "x.txt changed"}


@needs_the_kernel
def test_what_not_even_the_kernel_sees(project, tmp_path):
    packages = user_packages(project, tmp_path / "user")
    (packages / "thing").mkdir()
    (packages / "thing/__init__.py").write_text("x = 1")
    (packages / "thing/dates.py").write_text(
        "import time\ndef year():\n    return time.gmtime()[0]"
    )
    getenv = "import ctypes\nf = ctypes.CDLL(None).getenv\nf.restype = ctypes.c_char_p\n"
    project.env |= {"BOOK_X": "1", "GITHUB_RUN_ID": "1"}
    project.write(
        {
            "docs/edited.md": block("from thing import x") + "[1]{= x}",
            "docs/native.md": block(getenv + "x = int(f(b'BOOK_X'))") + "[1]{= x}",
            "docs/shell.md": block("test $BOOK_X = 1", language="bash"),
            "docs/run.md": block("test $GITHUB_RUN_ID = 1", language="bash"),
            "docs/dated.md": block("from thing.dates import year\nyear()"),
            "docs/plain.md": block("import dateutil.parser"),  # It only notes the year.
        }
    )
    assert project.check().findings == []
    seen = [found.dependencies.fingerprints for found in cached_results(project)]
    days = [each.get(("day", "")) for each in seen]
    assert (days.count(World(str(project.root), {}).look("day", "")), days.count(None)) == (4, 2)
    assert {each.get(("year", "")) for each in seen} == {None, time.strftime("%Y")}

    project.env["GITHUB_RUN_ID"] = "2"
    assert project.check("-v").reran.keys() == {"docs/run.md"}
    project.env["BOOK_X"] = "2"
    (packages / "thing/__init__.py").write_text("x = 2.0")
    result = project.check("-v")
    assert {finding[0][5:-3] for finding in result.findings} == {"edited", "native", "shell", "run"}
    assert "installed package was edited" in result.reran["docs/edited.md"]
    assert "docs/plain.md" not in result.reran


MEMORY = """
import joblib
@joblib.Memory('.cache/joblib', verbose=0).cache
def slow(n):
    open('../calls', 'a').write('.')
    return n * 2
"""


def test_joblib_keeps_a_slow_result_between_builds(project, tmp_path):
    project.write({"docs/a.md": block(MEMORY) + "[4]{= slow(2)}"})
    assert project.check().findings == []
    project.write({"docs/a.md": block(MEMORY) + block("y = 1") + "[4]{= slow(2)}"})
    assert project.check().findings == []
    assert (tmp_path / "calls").read_text() == "."
    project.replace("docs/a.md", "n * 2", "n * 3")
    assert [finding[3] for finding in project.check().findings] == ["drift"]


@pytest.mark.slow
@on_both_paths
def test_a_machine_without_a_font_list_gives_the_same_site(tmp_path, watched):
    project = project_at(tmp_path / "book", watched)
    project.configure(plugins=["geomsan", {"geomsan-book": {"downloads": True}}])
    project.env["MPLCONFIGDIR"] = str(project.root / "config/matplotlib")
    project.write({"docs/index.md": block("import matplotlib.pyplot as plt\nplt.plot([1])")})
    result = project.build()
    assert result.status == 0, result.output
    fresh = project.site_bytes()
    assert "assets/notebooks/index.ipynb" in fresh
    assert project.check("-v").reran == {}
    for entry in (project.root / ".cache/geomsan").glob("*-*"):
        entry.unlink()
    assert project.build().status == 0
    assert project.site_bytes() == fresh


@pytest.mark.slow
@needs_the_kernel
def test_a_package_is_watched_wherever_it_is_imported(project, tmp_path):
    packages = user_packages(project, tmp_path / "user")
    get = "def get(_=0):\n    from NAME import x\n    return x\n"
    pages = {
        "block": block(get + "x = get()") + "[1]{= x}",
        "tie": block(get) + "[1]{= get()}",
        "thread": block(
            get + "import multiprocessing.pool as p\n[x] = p.ThreadPool().map(get, [0])"
        )
        + "[1]{= x}",
        "fork": block(get + "import multiprocessing as p\n[x] = p.Pool(1).map(get, [0])")
        + "[1]{= x}",
        "slider": block(get)
        + "/// explore\n    n: {from: 1, to: 2, step: 1, start: 1}\n\n[1]{= n * get()}\n///\n",
    }
    for name, text in pages.items():
        (packages / f"in_{name}").mkdir()
        (packages / f"in_{name}/__init__.py").write_text("x = 1")
        project.write({f"docs/{name}.md": text.replace("NAME", f"in_{name}")})
    assert project.check().findings == []
    assert project.check("-v").reran == {}
    for name in pages:
        (packages / f"in_{name}/__init__.py").write_text("x = 2.0")
    assert {finding[0][5:-3] for finding in project.check().findings} == set(pages)


@pytest.mark.slow
@needs_the_kernel
def test_what_a_library_s_submodule_draws_as_it_loads(project, tmp_path):
    packages = user_packages(project, tmp_path / "user")
    (packages / "thing").mkdir()
    (packages / "thing/part.py").write_text("import random\nrandom.random()")
    project.write(
        {
            "docs/library.md": block("print()\nimport thing.part"),
            "docs/own.md": block("try:\n    import own.absent\nexcept ImportError:\n    pass"),
            "snippets/own/__init__.py": "import random\nrandom.random()",
        }
    )
    assert project.check().findings == []
    assert project.check("-v").reran.keys() == {"docs/own.md"}


INTERPRETER = "from concurrent import interpreters\nother = interpreters.create()\n"
IN_A_POOL = """
from concurrent.futures import InterpreterPoolExecutor
import work
with InterpreterPoolExecutor(1) as pool:
    [x] = pool.map(work.times, [1])
"""


@pytest.mark.slow
@on_both_paths
def test_subinterpreters_are_watched(tmp_path, watched):
    project = project_at(tmp_path, watched)
    draw = "def f():\n    import random\n    return random.random()\nother.call(f)"
    slider = "/// explore\n    n: {values: [1, 2]}\n\n[1]{= n}\n///\n"
    project.write(
        {
            "docs/pool.md": block(IN_A_POOL) + "[1]{= x}",
            "docs/draws.md": block(INTERPRETER + draw),
            "docs/clock.md": block(INTERPRETER + "other.exec('from time import time as t; t()')"),
            "docs/prints.md": block(INTERPRETER + "other.exec('print(6 * 7)')") + slider,
            "snippets/work.py": "K = 1\ndef times(x):\n    return K * x",
        }
    )
    result = project.build()
    assert result.status == 0, result.output
    assert "<p>42</p>" in project.html("prints")
    project.check()  # Python's own imports list the project's folder, which has gained the site.
    reran = {path[5:-3] for path in project.check("-v").reran}
    assert reran == {"draws", "clock", *(() if watched else ("pool", "prints"))}
    project.replace("snippets/work.py", "K = 1", "K = 2")
    assert [finding[::3] for finding in project.check().findings] == [("docs/pool.md", "drift")]


def verdict(machine, architecture, number, *arguments):
    """What the filter returns for a call, by running its BPF."""
    data = struct.pack("IIQ6Q", number, architecture, 0, *arguments, *[0] * (6 - len(arguments)))
    code = list(struct.iter_unpack("HBBI", seccomp.program(machine)))
    at = value = 0
    while (operation := code[at][0]) != 0x06:
        _, if_so, if_not, operand = code[at]
        if operation == 0x20:
            (value,) = struct.unpack_from("I", data, operand)
        else:
            holds = {0x15: value == operand, 0x35: value >= operand, 0x45: value & operand}
            at += if_so if holds[operation] else if_not
        at += 1
    return {0x7FFF0000: "allowed", 0x7FC00000: "reported"}[code[at][3]]


@pytest.mark.parametrize("name", seccomp.MACHINES)
def test_the_filter_of_each_machine(name):
    machine = seccomp.MACHINES[name]
    own = machine, machine.architecture
    reported = {n for n in range(500) if verdict(*own, n, 0, 0, 0, 0, 2**32) == "reported"}
    assert reported == set(machine.calls.values())
    assert verdict(*own, machine.calls["newfstatat"], 3, 0, 0, 0x1000) == "allowed"
    assert verdict(*own, machine.calls["sendto"]) == "allowed"
    for call in ("openat", "newfstatat"):
        assert verdict(*own, machine.calls[call], seccomp.UNREPORTED) == "allowed"
        assert verdict(*own, machine.calls[call], -100 % 2**64) == "reported"
    assert verdict(*own, 0x40000000) == verdict(machine, 0x40000003, 0) == "reported"
