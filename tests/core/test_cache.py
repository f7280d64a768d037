"""A page reruns when, and only when, something that it depends on changes."""

import os
import py_compile
import sqlite3
import sys
from compression import zstd

import pytest

from geomsan.cache.store import Store
from geomsan.running.watching import hints
from support import Project, block
from watching_support import needs_the_kernel

# Each sets x to 1, and to 2 after `change`.
DEPENDENT = {
    "module": "from outer import x",
    "package": "from snippets.inner import x",
    "lazy-module": "lazy from outer import x",
    "lazy-block": "lazy import outer\nx = outer.x",
    "zstd": "from compression import zstd\nx = int(zstd.open('x.zst').read())",
    "path-info": "import pathlib\nx = 1 + pathlib.Path('later.txt').info.exists()",
    "include": '--8<-- "parts/x.py"',
    "file": "x = int(open('data/x.txt').read())",
    "numpy-file": "import numpy\nx = numpy.loadtxt('data/x.txt')",
    "outside": "x = int(open('../outside.txt').read())",
    "submodule": "from away import sub\nx = sub.x",
    "parent-package": "import away_too.sub\nx = away_too.x",
    "resolved-link": "import pathlib\nx = int(pathlib.Path('latest').resolve().read_text())",
    "own-folder": "import os\nos.makedirs('many', exist_ok=True)\nx = len(os.listdir('many'))",
    "glob": "import glob\nx = len(glob.glob('many/*.csv'))",
    "absent-file": "import pathlib\nx = 1 + pathlib.Path('later.txt').exists()",
    "failed-open": "try:\n    open('later.txt')\n    x = 2\nexcept OSError:\n    x = 1",
    "absent-module": "try:\n    from later import x\nexcept ImportError:\n    x = 1",
    "size": "import os\nx = os.path.getsize('grows.txt')",
    "variable": "import os\nx = int(os.environ.get('BOOK_X', 1))",
    "database": "import sqlite3\n[(x,)] = sqlite3.connect('x.db').execute('select x from t')",
    "settings": "import matplotlib\nx = matplotlib.rcParams['lines.linewidth']",
}
POOL = "import multiprocessing, random\nrandom.seed(0)\ndef f(n):\n    {}\n"
POOL += "with multiprocessing.Pool(1) as pool:\n    pool.map(f, [1])"
RESTORED = "import random\ns = random.getstate()\nrandom.seed(1)\nrandom.setstate(s)\n"
STABLE = {
    "pool": RESTORED + POOL.format("random.seed(n), random.random()"),
    "logging": "import logging\nlogging.getLogger('a').makeRecord('a', 0, '', 0, '', (), None)",
    "seeded": "import numpy as np, random\nnp.random.default_rng(1).random()\nrandom.seed(1)\n"
    "random.random()\nnp.random.seed(1)\nnp.random.rand()\nrandom.Random(1).random()",
    "figure": "import io, matplotlib.pyplot as plt\nplt.plot([1])\n"
    "plt.savefig(io.StringIO(), format='svg')\nplt.show()",
    "cores": "import os, psutil\nos.path.exists('/sys/fs/cgroup/cpu.max')",
    "dates": "import datetime, time\ndatetime.date(2020, 1, 1).strftime('%Y')\ntime.gmtime(0)",
    "legacy-seed": "import numpy as np\nnp.random.RandomState(1).rand()",
    "progress": "from tqdm import tqdm\nsum(tqdm(range(3)))",
    "temporary": "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n"
    "    open(d + '/a', 'w').close()\ntempfile.NamedTemporaryFile().close()\n"
    "tempfile.TemporaryFile().close()",
    "scratch": "import os, tempfile\nd = f'{tempfile.gettempdir()}/scratch-{os.getpid()}'\n"
    "if not os.path.exists(d):\n    os.mkdir(d)\n    os.rmdir(d)",
    "metadata": "import importlib.metadata\nimportlib.metadata.version('numpy')",
    "writes": "open('made.txt', 'w').write('made')",
}
VOLATILE = {
    "import os\nos.system('date')": "clock",
    "import os\nos.system('head -c1 /dev/urandom >/dev/null')": "/dev/urandom",
    "import socket\nown = socket.create_server(('127.0.0.1', 0))\n"
    "socket.create_connection(own.getsockname())": "socket",
    "import numpy as np\nnp.random.RandomState().rand()": "seed",
    "import numpy as np\nnp.random.default_rng()\nnp.random.seed(1)": "seed",
    "import random\nrandom.random()": "seed",
    "import random\nrandom.random()\nrandom.seed(1)": "seed",
    "import random\nrandom.Random().random()": "seed",
    "import numpy as np\nnp.random.rand()": "seed",
    "import numpy as np\nnp.random.default_rng().random()": "seed",
    RESTORED + "random.random()": "seed",
    POOL.format("random.random()"): "seed",
    "import logging\nlogging.makeLogRecord({}).created": "clock",
    "import numpy as np\nnp.array([open('when.txt').read()], 'M8[s]')": "clock",
    "import uuid\nuuid.uuid4()": "seed",
    "import uuid\nuuid.uuid1()": "clock",
    "import uuid\nuuid.uuid7()": "clock",
    "import os\nos.getrandom(1)": "seed",
    "import time\ntime.time()": "clock",
    "from time import perf_counter\nperf_counter()": "clock",
    "import time\ntime.strftime('%Y')": "clock",
    "from datetime import datetime\ndatetime.now()": "clock",
    "import datetime\ndatetime.date.today()": "clock",
    "import numpy as np\nnp.datetime64('today')": "clock",
    "import numpy as np\nnp.datetime64('NOW')": "clock",
    "import numpy as np\nnp.array(['now'], 'M8[s]')": "clock",
    "import sqlite3\nsqlite3.connect(':memory:').execute('select unix' + 'epoch()')": "clock",
    "import ctypes\nctypes.CDLL(None).time(None)": "clock",
    "import ctypes\nctypes.CDLL(None).syscall(425, 0, 0)": "io_uring",
    "import psutil\npsutil.virtual_memory()": "/proc/meminfo",
}


def volatile_pages():
    return {f"docs/volatile{index}.md": block(code) for index, code in enumerate(VOLATILE)}


def rewrite_unnoticeably(path, old, new):
    """With the same size and modification time."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def also_import_from(project, folder):
    paths = (os.environ.get("PYTHONPATH"), str(folder))
    project.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def sql(project, *statements):
    database = sqlite3.connect(project.root / "x.db", isolation_level=None)
    for statement in statements:
        database.execute(statement)
    database.close()


def change(project):
    project.write({"../src/away/sub.py": "x = 2", "../src/away_too/__init__.py": "x = 2"})
    (project.root / "latest").unlink()
    (project.root / "latest").symlink_to("second")
    for name in ("snippets/inner.py", "parts/x.py", "data/x.txt", "../outside.txt", "matplotlibrc"):
        rewrite_unnoticeably(project.root / name, "1", "2")
    project.write({"many/b.csv": "", "later.txt": "", "snippets/later.py": "x = 2"})
    project.write({"grows.txt": "12", "x.zst": zstd.compress(b"2")})
    sql(project, "update t set x = 2")
    project.env["BOOK_X"] = "2"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_every_kind_of_dependency(project, method):
    project.env["GEOMSAN_START_METHOD"] = method
    dependent = DEPENDENT if method == "fork" else {n: DEPENDENT[n] for n in ("module", "glob")}
    project.write({f"docs/{n}.md": block(code) + "[1]{= x}" for n, code in dependent.items()})
    project.write(
        {
            "snippets/outer.py": "from inner import x",
            **dict.fromkeys(("snippets/inner.py", "parts/x.py"), "x = 1"),
            **dict.fromkeys(("data/x.txt", "../outside.txt", "many/a.csv", "grows.txt"), "1"),
            "matplotlibrc": "lines.linewidth: 1",
            **dict.fromkeys(("../src/away/sub.py", "../src/away_too/__init__.py"), "x = 1"),
            **dict.fromkeys(("../src/away/__init__.py", "../src/away_too/sub.py"), ""),
            "x.zst": zstd.compress(b"1"),
            "first": "1",
            "second": "2",
        }
    )
    (project.root / "latest").symlink_to("first")
    also_import_from(project, project.root.parent / "src")
    sql(project, "create table t (x)", "insert into t values (1)")
    py_compile.compile(project.root / "snippets/inner.py")
    assert project.check().findings == []
    assert project.check("-v").reran == {}

    change(project)
    result = project.check("-v")
    assert {f[0] for f in result.findings if "gives 2" in f[4]} == {
        f"docs/{name}.md" for name in dependent
    }


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cache") / "book")
    project.write({f"docs/{name}.md": block(code) for name, code in STABLE.items()})
    text = block("from own import x") + "첫째 [1.0]{= x}, 둘째 [2]{= 2 * x}."
    project.write({"docs/text.md": text, "snippets/own.py": "x = 1"})
    assert project.check().findings == []
    return project


@needs_the_kernel
def test_code_that_need_not_repeat_always_reruns(warm, tmp_path):
    project = warm.copy_to(tmp_path / "moved").write(volatile_pages() | {"when.txt": "now"})
    assert project.check().findings == []
    reran = project.check("-v").reran
    assert reran.keys() == volatile_pages().keys()
    for path, reason in zip(volatile_pages(), VOLATILE.values(), strict=True):
        assert reason in reran[path], path


@pytest.mark.parametrize(
    ("unseeded", "seeded"),
    [
        ("from t using sample 1", "from t using sample reservoir(1) repeatable (1)"),
        ("from t TABLESAMPLE 9%", "from t TABLESAMPLE 9% (system, 1)"),
        ("from t using sample ", "using sample variance"),
        ("print(random.random())", "random.seed(1)\nprint(random.random())"),
        ("from random import choice", "from numpy.random import default_rng"),
        ("np.random.seed(1), default_rng()", "np.random.default_rng(1).random()"),
        ("x <- rnorm(1)", "set.seed(1)\nx <- rnorm(1)"),
    ],
)
def test_a_script_or_a_query_gives_its_draws_away(unseeded, seeded):
    assert [hints.reason_to_rerun([text]) for text in (unseeded, seeded)] == [hints.UNSEEDED, ""]


def test_a_draw_and_its_seed_may_stand_in_different_modules():
    draw, seed = "random.random()", "random.seed(1)"
    assert hints.reason_to_rerun([draw, seed]) == ""
    assert hints.reason_to_rerun([draw, "other text"]) == hints.UNSEEDED


def test_forked_workers_do_not_share_a_random_state(project):
    code = "import numpy as np, random\nprint(np.random.rand(), random.random())"
    project.write({f"docs/{n}.md": block(code) for n in range(2)}).build()
    draws = [project.html(str(n)).partition("<p>")[2].split() for n in range(2)]
    assert draws[0][0] != draws[1][0]
    assert draws[0][1] != draws[1][1]


def test_rewording_and_moving_rerun_nothing(warm, tmp_path):
    project = warm.copy_to(tmp_path / "moved")
    project.replace("docs/text.md", "첫째 [1.0]{= x}, 둘째 [2]{= 2 * x}", "[3]{= 2 * x}와 [1]{= x}")
    project.write({"snippets/unrelated.py": ""})
    result = project.check("-v")
    assert result.reran == {}
    assert [finding[3] for finding in result.findings] == ["drift"]
    assert project.read(".cache/geomsan/.gitignore") == "*\n"


def test_the_reason_for_a_rerun_is_given(warm, tmp_path):
    project = warm.copy_to(tmp_path / "moved").write({"snippets/own.py": "x = 1.0"})
    (project.root / "made.txt").unlink()
    project.replace("docs/dates.md", "2020", "2021")
    assert project.check("-v").reran == {
        "docs/dates.md": "its code or expressions changed",
        "docs/text.md": "snippets/own.py changed",
        "docs/writes.md": "made.txt, which it wrote, is missing or changed",
    }


def test_a_project_reached_through_a_link(tmp_path):
    project = Project(tmp_path / "further/down/book")
    project.write({"docs/a.md": block("x = int(open('x.txt').read())") + "[1]{= x}", "x.txt": "1"})
    (tmp_path / "link").symlink_to(project.root)
    linked = ("-f", tmp_path / "link/mkdocs.yml")
    assert project.check(*linked).status == 0
    assert [f[3] for f in project.write({"x.txt": "2"}).check(*linked).findings] == ["drift"]


def test_a_new_package_version_or_checkout_reruns(project, tmp_path):
    project.env["PYTHONUSERBASE"] = str(tmp_path / "user")
    packages = tmp_path / "user/lib/python{}.{}/site-packages".format(*sys.version_info)
    (packages / "thing-1.0.dist-info").mkdir(parents=True)
    (packages / "thing.pth").write_text("/one/checkout")
    project.write({"docs/a.md": block("x = 1")}).check()
    (packages / "thing.pth").write_text("/another/checkout")
    assert "editable install" in project.check("-v").reran["docs/a.md"]
    (packages / "thing-1.0.dist-info").rename(packages / "thing-1.1.dist-info")
    assert "a package" in project.check("-v").reran["docs/a.md"]


def test_torn_entries_are_not_used(warm, tmp_path):
    project = warm.copy_to(tmp_path / "moved")
    for index, entry in enumerate(sorted((project.root / ".cache/geomsan").glob("*-*"))):
        data = entry.read_bytes()
        entry.write_bytes(data[: len(data) // 2] if index % 2 else data[:-2] + b"\0.")
    result = project.check("-v")
    assert result.status == 0, result.output
    assert len(result.reran) == len(STABLE) + 1


def test_the_least_recently_used_entries_are_evicted(tmp_path):
    store = Store(str(tmp_path))
    for number in range(10):
        store.put("kind", str(number), bytes(1000))
    for entry in (tmp_path / ".cache/geomsan").glob("kind-*"):
        os.utime(entry, (0, 0))
    assert store.get("kind", "3")
    store.evict(1500)
    assert [number for number in range(10) if store.has("kind", str(number))] == [3]


@pytest.mark.parametrize("plugins", [["geomsan"], ["search", "geomsan", "geomsan-book"]])
def test_a_stock_site_keeps_its_finished_pages(project, plugins):
    """An option whose value cannot be digested would switch this off without a word."""
    project.configure(plugins=plugins).write({"docs/index.md": "# A"})
    assert project.build().status == 0
    assert list(project.root.glob(".cache/geomsan/finished-*"))
