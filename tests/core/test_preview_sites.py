"""The preview beside other plugins, and from a first build that goes wrong."""

import pytest

from previews import Preview
from support import block, wait_until

PAGE = block("from own import x") + "{} is [1]{{= x}}"
LANGUAGES = [{"locale": "ko", "name": "ko", "default": True}, {"locale": "en", "name": "en"}]
HOOK = """
def on_page_markdown(markdown, **_):
    if open('state.txt').read() == 'bad':
        raise ValueError('the hook <objects>')
"""


@pytest.mark.parametrize(
    ("plugins", "address"),
    [
        (["geomsan", "geomsan-book", {"i18n": {"languages": LANGUAGES}}], "en/"),
        ([{"group": {"enabled": True, "plugins": ["geomsan", "geomsan-book"]}}], "index.en/"),
    ],
    ids=["i18n", "group"],
)
def test_every_page_follows_its_inputs(project, plugins, address):
    project.configure(plugins=plugins)
    pages = {"docs/index.md": PAGE.format("Ko"), "docs/index.en.md": PAGE.format("En")}
    with Preview(project.write(pages | {"snippets/own.py": "x = 1"})) as preview:
        assert "gs-wrong" not in preview.shows("En is", address).partition("<article")[2]
        project.write({"docs/index.en.md": block("open('../begun', 'w')\nwhile True: pass")})
        wait_until((project.root.parent / "begun").exists)
        project.write({"docs/index.en.md": PAGE.format("Mended"), "snippets/own.py": "x = 2"})
        assert "Mended is" in preview.shows("gives 2", address)
        assert "Ko is" in preview.shows("gives 2")


@pytest.mark.slow
def test_it_follows_the_files_of_the_macros_plugin(project):
    project.configure(plugins=["geomsan", {"macros": {"include_yaml": ["data/m.yml"]}}])
    module = "def define_env(env):\n    env.variables['n'] = 5\n"
    files = {"main.py": module, "data/m.yml": "m: 1", "docs/index.md": "It is {{ n * m }}."}
    with Preview(project.write(files)) as preview:
        preview.shows("It is 5.")
        project.replace("main.py", "5", "50")
        assert "loads it only once" not in preview.shows("It is 50.")
        project.write({"data/m.yml": "m: 2"})
        preview.shows("It is 100.")


@pytest.mark.slow
def test_it_outlives_a_first_build_that_hangs_or_fails(project):
    project.configure(hooks=["hook.py"]).write({"hook.py": HOOK, "state.txt": "bad"})
    with Preview(project.write({"docs/index.md": block("while True: pass")})) as preview:
        assert "ValueError: the hook &lt;objects&gt;" in preview.shows("The build failed")
        project.write({"docs/index.md": "Mended", "state.txt": "good"})
        preview.shows("Mended")
        project.replace("hook.py", "'bad'", "'worse'")
        preview.shows("hook.py has changed, but MkDocs loads it only once")
    project.configure()
    with Preview(project.write({"docs/index.md": block("while True: pass")})) as preview:
        wait_until(lambda: "docs/index.md:1:1: this block is still running" in preview.log())
        project.write({"docs/index.md": "Mended"})
        preview.shows("Mended")
        assert "timed out" not in preview.log()
