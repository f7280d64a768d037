"""In the preview a page goes on from a checkpoint, and gives what it would from the top."""

import os
import random
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from geomsan.model.program import Evaluate, Run, Setup
from geomsan.running.forking.shelf import MOST_CHECKPOINTS
from geomsan.running.runner import Cancelled, Runner
from support import block, wait_until
from versions import HAS_SHELL_SESSIONS
from watching_support import on_both_paths, project_at

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")

# Standard error is no part of a result, so it can count the runs.
SLOW = "import os, select; select.select([], [], [], 0.5); os.write(2, b'<slow>')"
START = """
import os, queue, random, tempfile, threading
import numpy as np
random.seed(1); np.random.seed(2); rng = np.random.default_rng(3)
rows, array, source = [], np.zeros(3), open("data.txt", "rb", buffering=0)
alias, ask, folder = rows, None, tempfile.mkdtemp(dir=os.environ["TMPDIR"])
open("out.txt", "w").close()
log = open("log.txt", "w")
"""
BLOCKS = [
    "rows.append({n}); array += {n}",
    "alias.reverse(); print(rows, array)",
    "print(random.random(), np.random.rand(), rng.integers(100, size={n}))",
    "print(source.read({n}))",
    "with open('out.txt', 'a') as file: file.write('{n}')",
    "print(open('out.txt').read())",
    "log.write('{n}'); log.flush()",
    "open(folder + '/{n}', 'w').close(); print(sorted(os.listdir(folder)))",
]
THREAD = """
ask, told = queue.Queue(), queue.Queue()
threading.Thread(target=lambda: told.put(ask.get()), daemon=True).start()
"""
END = """
if ask: ask.put(5); print(told.get())
log.flush()
print(rows, array, random.random(), rng.random(), source.read(2), sorted(os.listdir(folder)))
print(open("out.txt").read(), open("log.txt").read())
"""


def run(runner, root, codes, *ties, resumes=True, page="page.md"):
    program = [Run(index, "python", code) for index, code in enumerate(codes)]
    program += [Evaluate((len(codes), tie)) for tie in ties]
    setup = Setup(str(root), str(root / "snippets"), 30, (), resumes)
    ((_, result),) = runner.run(setup, [(tuple(program),)], [[page]])
    assert not result.failed, result.pages[0].outcomes
    return result


@pytest.fixture
def runner(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    with closing(Runner()) as runner:
        yield runner


def test_resuming_equals_running_from_the_top(runner, tmp_path, capfd):
    chance, data = random.Random(7), "abcdefghijklmnopqrstuvwxyz" * 9
    served, fresh = tmp_path / "served", tmp_path / "fresh"
    for root in (served, fresh):
        root.mkdir()
        (root / "data.txt").write_text(data)

    def some(count):
        return [chance.choice(BLOCKS).format(n=chance.randint(1, 9)) for _ in range(count)]

    resumed = 0
    with closing(Runner()) as other:
        for page in range(4):
            top = [START, *some(3), *[THREAD] * (page == 3)]
            for _ in range(6 if page < 3 else 2):
                if chance.random() < 0.1:
                    data = data[1:]
                    for root in (served, fresh):
                        (root / "data.txt").write_text(data)
                below, tie = [*some(chance.randint(1, 2)), END], f"len(rows) + {chance.random()}"
                ours = run(runner, served, [*top, SLOW, *below], tie)
                resumed += "<slow>" not in capfd.readouterr().err
                theirs = run(other, fresh, [*top, "", *below], tie, resumes=False)
                assert ours.pages[0].outcomes == theirs.pages[0].outcomes, (top, below)
                for name in ("out.txt", "log.txt"):
                    assert (served / name).read_text() == (fresh / name).read_text()
                assert ("content", "data.txt") in ours.dependencies.fingerprints
    assert resumed >= 4


def test_a_checkpoint_survives_pyarrow_tqdm_and_a_cancelled_run(runner, tmp_path, capfd):
    top = """
import io, pyarrow as pa, pyarrow.parquet as pq, tqdm
pq.write_table(pa.table({"a": list(tqdm.trange(9)), "b": [1] * 9}), file := io.BytesIO())
table = pq.read_table(file)
"""
    run(runner, tmp_path, [top, SLOW])
    assert "<slow>" in capfd.readouterr().err

    def cancel():
        wait_until(lambda: [each for each in runner.activity() if each.block == 2])
        runner.cancel()

    threading.Thread(target=cancel).start()
    with pytest.raises(Cancelled):
        run(runner, tmp_path, [top, SLOW, "select.select([], [], [], 20)"])
    result = run(runner, tmp_path, [top, SLOW, "print(len(list(tqdm.tqdm(pq.read_table(file)))))"])
    assert result.pages[0].outcomes[2].text == "2\n"
    assert "<slow>" not in capfd.readouterr().err


def test_a_library_that_is_no_longer_imported_is_not_felt(runner, tmp_path):
    run(runner, tmp_path, [SLOW, "import joblib"])
    result = run(runner, tmp_path, [SLOW, "import sys; print('joblib' in sys.modules)"])
    assert result.pages[0].outcomes[1].text == "False\n"


@pytest.mark.slow
@pytest.mark.skipif(not HAS_SHELL_SESSIONS, reason="it needs markdown-exec 1.15")
def test_a_page_goes_on_only_from_above_a_live_shell(runner, tmp_path, capfd):
    setup = Setup(str(tmp_path), str(tmp_path), 30, (), True)
    top = Run(0, "python", SLOW), Run(1, "sh", "n=1; sleep 0.5", "s")
    for step in (1, 2, 3):
        job = ((*top, Run(2, "sh", f"n=$((n + {step})); echo $n", "s")),)
        ((_, result),) = runner.run(setup, [job], [["page.md"]])
        assert result.pages[0].outcomes[2].text == f"{1 + step}\n"
    assert capfd.readouterr().err.count("<slow>") == 1


@pytest.mark.slow
def test_checkpoints_are_bounded(runner, tmp_path):
    before = set(psutil.Process().children(recursive=True))
    jobs = [((Run(0, "python", SLOW),),)] * (MOST_CHECKPOINTS + 2)
    setup = Setup(str(tmp_path), str(tmp_path), 30, (), True)
    list(runner.run(setup, jobs, [[f"{n}.md"] for n in range(len(jobs))]))
    started = set(psutil.Process().children(recursive=True)) - before
    assert MOST_CHECKPOINTS < len(started) <= MOST_CHECKPOINTS + 2  # The nursery and its watcher.


PREVIEW = f"""
import os, sys
from geomsan.model.program import Run, Setup
from geomsan.running.runner import Runner
runner, setup = Runner(), Setup(os.getcwd(), os.getcwd(), 30, (), True)
for last in ("1", "2"):
    list(runner.run(setup, [((Run(0, "python", {SLOW!r}), Run(1, "python", last)),)], [["a.md"]]))
print(flush=True)
sys.stdin.read()
"""


@on_both_paths
def test_no_checkpoint_outlives_a_killed_preview(tmp_path, watched):
    with project_at(tmp_path, watched).start("python", "-c", PREVIEW, stdin=-1) as preview:
        preview.stdout.readline()
        started = psutil.Process(preview.pid).children(recursive=True)
        for process in (psutil.Process(preview.pid), *started[:2] * watched):
            process.kill()  # With the kernel's help, the watcher and the nursery are killed too.
        assert preview.stderr.read() == "<slow>"  # It ends with the last process that holds it.
    assert len(started) == 3


def test_a_pool_leaves_nothing_in_shared_memory(project):
    pool = """
    import multiprocessing
    lock = multiprocessing.get_context("spawn").Lock()
    open("name.txt", "w").write(lock._semlock.name)
    """
    assert project.write({"docs/index.md": block(pool)}).check().status == 0
    assert not Path("/dev/shm/sem." + project.read("name.txt").lstrip(os.sep)).exists()


@pytest.mark.slow
def test_a_lazy_import_loads_after_the_checkpoint(runner, tmp_path, capfd):
    (tmp_path / "snippets").mkdir()
    for number in (1, 2):
        (tmp_path / "snippets/own.py").write_text(f"X = {number}")
        result = run(runner, tmp_path, ["lazy from own import X", SLOW], "X")
        assert result.pages[0].outcomes[2, "X"].value == number
    assert capfd.readouterr().err.count("<slow>") == 1


@pytest.mark.slow
def test_a_subinterpreter_allows_no_checkpoint(runner, tmp_path):
    start = "from concurrent import interpreters\nother = interpreters.create()"
    for number in (1, 2):
        run(runner, tmp_path, [start, SLOW, f"other.exec('{number}')"])
