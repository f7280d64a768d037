"""After any saves, deletions and branch switches, the preview shows what a clean build does."""

import os
import random
import re
import shutil
import subprocess
import time

import pytest

from previews import Preview
from support import block, wait_until

SEED = int(os.environ.get("PREVIEW_SEED", "14"))
FOLDERS = ("docs", "snippets", "data", "references", "parts")
SOURCES = {
    "module": block("from own import n"),
    "data": block("n = int(open('data/n.txt').read())"),
    "listing": block("import os\nn = len(os.listdir('data'))"),
    "include": block('--8<-- "parts/n.py"'),
    "shell": block("cat data/n.txt", language="sh") + block("n = 0"),
}


def page(rng, name):
    # Always true, so that a build publishes it, while the output shows the value.
    code = SOURCES[name] + block("print(n)")
    return f"# {name}\n\nWord{rng.randrange(99)} [@a].\n\n{code}[So]{{? n >= 0}}"


def version(rng):
    n = rng.randrange(1000)
    return {f"docs/{name}.md": page(rng, name) for name in SOURCES} | {
        "docs/index.md": f"# Home {n}",
        "snippets/own.py": f"n = {n}",
        "data/n.txt": f"{n + 1}",
        f"data/extra{n % 3}.txt": "",
        "parts/n.py": f"n = {n + 2}",
        "references/a.bib": f"@book{{a, author={{Kim, A}}, title={{Title {n}}}, year={{2000}}}}",
    }


def git(project, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(
        ["git", *identity, *arguments], cwd=project.root, check=True, capture_output=True
    )


def make_branches(project, rng):
    git(project, "init")
    for branch, without in (
        ("a", ()),
        ("b", ()),
        ("c", ("snippets", "references")),
        ("d", FOLDERS),
    ):
        git(project, "checkout", "-b", branch)
        project.write(version(rng))
        for folder in without:
            shutil.rmtree(project.root / folder)
        git(project, "add", "-A")
        git(project, "commit", "-m", branch)
    git(project, "checkout", "a")


def step(project, rng, action):
    name, text = rng.choice(sorted(version(rng).items()))
    if action == "save":
        project.write({name: text})
    elif action == "rename":  # As many editors save.
        project.write({f"{name}.tmp": text})
        os.replace(project.root / f"{name}.tmp", project.root / name)
    elif action == "delete":
        (project.root / name).unlink(missing_ok=True)
    elif action == "delete folder":
        shutil.rmtree(project.root / rng.choice(FOLDERS), ignore_errors=True)
    else:
        git(project, "checkout", "--force", rng.choice("abcd"))


def shown(html):
    """The navigation and the article."""
    return re.findall(r"<main.*</article>", html, re.DOTALL)


@pytest.mark.slow
def test_the_preview_ends_equal_to_a_clean_build(project, tmp_path):
    rng = random.Random(SEED)
    project.configure(plugins=["geomsan", {"geomsan-book": {"bibliography": "references/*.bib"}}])
    make_branches(project, rng)
    with Preview(project) as preview:
        preview.shows("Home")
        for action in rng.choices(["save", "rename", "delete", "delete folder", "switch"], k=24):
            step(project, rng, action)
            if rng.random() < 0.4:
                preview.get(rng.choice(sorted(SOURCES)) + "/")
            time.sleep(rng.choice([0, 0, 0.02, 0.1, 0.4]))
        git(project, "checkout", "--force", "b")
        preview.shows("Home")
        # Each of these must be noticed by itself: any build would pick up the others.
        for name, text in rng.sample(sorted(version(rng).items()), 11):
            if not name.startswith("docs/") and text:
                before = preview.builds()
                project.write({name: text})
                wait_until(lambda: preview.builds() > before)  # noqa: B023
                preview.settles_without()
        for _ in range(4):
            step(project, rng, "save")
        clean = project.copy_to(tmp_path / "clean")
        shutil.rmtree(clean.root / ".cache")
        result = clean.build()
        assert result.status == 0, result.output
        preview.settles_without()
        for address in ("", *(f"{name}/" for name in SOURCES)):
            expected = shown(clean.read(f"site/{address}index.html"))
            assert expected
            assert shown(preview.current(address)) == expected
