"""The server in real editors: Neovim, and VS Code as code-server in Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from support import BIN, REPOSITORY, block, wait_until

PAGE = "docs/index.md"
CODE = """
    from coins import entropy

    p = [0.7, 0.3]
    h = entropy(p)
    tosses = 12
"""
TEXT = (
    "# 기울어진 동전\n\n"
    + block(CODE)
    + "앞면이 나올 확률이 [0.7]{= p[0]}인 동전이 있다.\n"
    + "이 동전을 [12]{= tosses}번 던진다.\n"
    + "🎲 엔트로피를 계산하면 [0.92]{= h}를 얻는다.\n"
)
SNIPPET = "import math\n\n\ndef entropy(p):\n    return -sum(x * math.log2(x) for x in p)\n"
IN_NEOVIM = """
local seen = {}
local function codes()
  return table.concat(vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(0)), " ")
end
local function until_(condition) assert(vim.wait(120000, condition, 20), codes()) end
local function go(pattern) assert(vim.fn.search(pattern, "w") > 0) end

vim.cmd.edit("docs/index.md")
vim.wait(500)
seen.clients_before_trust = #vim.lsp.get_clients({ _uninitialized = true })
vim.secure.trust({ action = "allow", path = vim.fn.getcwd() })
vim.cmd.edit()
until_(function() return codes() == "number-drift" end)
local drift = vim.diagnostic.get(0)[1]
seen.drift = vim.api.nvim_buf_get_text(0, drift.lnum, drift.col, drift.lnum, drift.end_col, {})[1]
until_(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 1 and
  vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label == "= 0.88" end)

go("0.92")
vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.isPreferred end })
until_(function() return codes() == "" end)
seen.mended = vim.api.nvim_get_current_line()

go("0.88")
vim.lsp.buf.hover()
until_(function() return vim.b.lsp_floating_preview ~= nil end)
local shown = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(shown, 0, -1, true), " ")

vim.cmd("%s/tosses = 12/tosses = 14/")
until_(function() return codes() == "not-yet not-yet not-yet" end)
vim.cmd.write()
until_(function() return codes() == "number-drift" end)

go("entropy(p)")
vim.lsp.buf.definition()
until_(function() return vim.fn.expand("%:t") == "coins.py" end)
seen.definition = vim.api.nvim_get_current_line()
io.stdout:write(vim.json.encode(seen))
"""


@pytest.fixture
def book(project, tmp_path):
    project.write({PAGE: TEXT, "snippets/coins.py": SNIPPET})
    (project.root / ".venv").symlink_to(BIN.parent)
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):
        project.env[f"XDG_{name}_HOME"] = str(tmp_path / name.lower())
    return project


def servers_of(book):
    """geomsan's processes that work in this book."""
    return [
        process
        for process in psutil.process_iter(["cwd", "cmdline"])
        if process.info["cwd"] == str(book.root)
        and re.search(r"geomsan(\.| lsp)", " ".join(process.info["cmdline"] or ()))
    ]


def test_neovim_with_the_manuals_lines(book, tmp_path):
    manual = (REPOSITORY / "docs/manual/editors.md").read_text(encoding="utf-8")
    (tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
    # The question about trust is answered with its default, "ignore".
    (tmp_path / "use.lua").write_text("vim.fn.confirm = function() return 1 end" + IN_NEOVIM)
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", tmp_path / "use.lua"]
    result = subprocess.run(
        command, cwd=book.root, env=book.environment(), capture_output=True, text=True, timeout=280
    )
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)
    assert re.search(r"0\.8812908992306927.*h = entropy\(p\)", seen.pop("hover"))
    assert seen == {
        "clients_before_trust": 0,
        "drift": "[0.92]{= h}",
        "mended": "🎲 엔트로피를 계산하면 [0.88]{= h}을 얻는다.",
        "definition": "def entropy(p):",
    }
    wait_until(lambda: not servers_of(book))


@contextmanager
def code_server(book, folder):
    """On loopback, with the packaged extension installed. Gives its address."""
    subprocess.run(["make", "--silent", "vsix"], cwd=REPOSITORY, check=True)
    settings = {
        "workbench.startupEditor": "none",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "workbench.colorTheme": "Default Light Modern",
        "security.workspace.trust.startupPrompt": "never",
        "chat.disableAIFeatures": True,
        "editor.minimap.enabled": False,
        "editor.hover.above": False,
        "editor.scrollBeyondLastLine": False,
        "editor.occurrencesHighlight": "off",
        "editor.fontSize": 15,
        "editor.unicodeHighlight.ambiguousCharacters": False,
        "extensions.autoCheckUpdates": False,
        "remote.autoForwardPorts": False,
        "files.autoSave": "off",
        "telemetry.telemetryLevel": "off",
    }
    (folder / "User").mkdir(parents=True)
    (folder / "User/settings.json").write_text(json.dumps(settings))
    command = ["code-server", "--user-data-dir", folder, "--extensions-dir", folder / "extensions"]
    environment = book.environment() | {"EXTENSIONS_GALLERY": "{}"}
    # It runs only on the Node that is installed beside it.
    environment["PATH"] = os.path.dirname(shutil.which("code-server")) + ":" + environment["PATH"]
    vsix = REPOSITORY / "dist/geomsan.vsix"
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    log = folder / "output.txt"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, start_new_session=True) as server,
    ):
        try:
            yield wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def test_vs_code(book, browser, tmp_path):
    book.replace(PAGE, "🎲 ", "")  # The machine may have no font for the screenshot.
    expect.set_options(timeout=120_000)
    with (
        code_server(book, tmp_path / "code") as address,
        browser.new_context(viewport={"width": 900, "height": 560}) as context,
    ):
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(f"{address}?folder={book.root}")
        lines, squiggles = page.locator(".view-lines").first, page.locator(".squiggly-error")
        try:
            for name in PAGE.split("/"):
                page.get_by_role("treeitem", name=name, exact=True).click()
            expect(lines).to_contain_text("tosses")
            page.get_by_text("Restricted Mode", exact=True).click()
            page.wait_for_timeout(3000)
            assert not servers_of(book)
            page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
            wait_until(lambda: servers_of(book), 120)
            page.locator(".modal-editor-part .codicon-close").first.click()
            use_vs_code(page, lines, squiggles, tmp_path)
        finally:
            page.screenshot(path=tmp_path / "last.png")
    wait_until(lambda: not servers_of(book))


def use_vs_code(page, lines, squiggles, tmp_path):
    def go(line, column):
        page.keyboard.press("Control+g")
        expect(page.locator(".quick-input-box input")).to_be_focused()
        page.keyboard.type(f"{line}:1")
        page.keyboard.press("Enter")
        expect(page.locator(".quick-input-widget")).to_be_hidden()
        expect(page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()
        for _ in range(column - 1):  # The dialogue would count a Hangul syllable twice.
            page.keyboard.press("ArrowRight")
        expect(page.get_by_text(f"Ln {line}, Col {column}")).to_be_visible()

    expect(squiggles).to_have_count(1)
    lines.click()
    page.keyboard.press("Control+b")
    expect(lines).to_contain_text(re.compile(r"h\}\s*=\s0\.88"))
    opacity = "element => getComputedStyle(element).opacity"
    assert lines.get_by_text(re.compile(r"\{=\sh\}|^=\sh$")).evaluate(opacity) == "0.45"
    assert lines.get_by_text("0.92").evaluate(opacity) == "1"

    go(13, 14)
    page.keyboard.press("Control+k")
    page.keyboard.press("Control+i")
    expect(page.locator(".monaco-hover:visible")).to_contain_text("h = entropy(p)")
    expect(page.locator(".monaco-hover:visible")).to_contain_text("Quick Fix...")
    page.screenshot(path=tmp_path / "editor.png")  # The one in the manual.
    page.keyboard.press("Escape")

    page.keyboard.press("Control+.")
    expect(page.get_by_text("Mend 0.92를 → 0.88을")).to_be_visible()
    page.keyboard.press("Enter")
    expect(lines).to_contain_text(re.compile(r"\[0\.88\]\{=\sh\}을"))
    expect(squiggles).to_have_count(0)

    page.keyboard.press("Control+End")
    page.keyboard.type("🎲 []{= 2 * tos", delay=100)
    expect(page.locator(".suggest-widget .focused")).to_contain_text(re.compile("tosses.*12"))
    page.keyboard.press("Enter")
    expect(lines).to_contain_text(re.compile(r"\*\stosses\}\s*=\s\?"))
    page.keyboard.press("Control+s")
    expect(lines).to_contain_text(re.compile(r"\*\stosses\}\s*=\s24"))

    go(7, 7)
    page.keyboard.press("F12")
    expect(page.locator(".tab.active")).to_contain_text("coins.py")
