PYTHON ?= python3
BIN := .venv/bin
MKDOCS := $(BIN)/mkdocs
INSTALL := $(BIN)/python -m pip install --quiet --no-deps
LOCK := uv pip compile --quiet --universal --python-version 3.15 --upgrade --no-header --no-annotate
export NO_MKDOCS_2_WARNING := 1

.PHONY: site book serve test lint vsix bench lock clean

# The sitemap and the EPUB carry the date of the last commit, so one commit gives the same bytes.
site book: export SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || date +%s)
site: .venv/site-installed
	$(MKDOCS) build --strict
	$(MKDOCS) build --strict -f manual.yml
	$(BIN)/geomsan export pdf epub -o site/book

book: .venv/site-installed
	$(BIN)/geomsan export pdf epub docx -o dist/book

serve: .venv/site-installed
	$(MKDOCS) serve

test: .venv/installed
	$(BIN)/pytest --geomsan -m "not slow" -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The VS Code extension. Needs Node 26 or later.
vsix: editors/vscode/node_modules/.package-lock.json
	mkdir -p dist
	cd editors/vscode && npm run --silent package -- --out ../../dist/geomsan.vsix

editors/vscode/node_modules/.package-lock.json: editors/vscode/package-lock.json
	cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund

bench: .venv/installed
	$(BIN)/python benchmarks/run.py $(BENCH)

# Needs uv. Takes the latest releases, and names versions only, so they install from any index.
# requirements.txt is the lock, and requirements-site.txt the part of it that the site needs.
lock:
	$(LOCK) --all-extras --group dev pyproject.toml -o requirements.txt
	$(LOCK) --extra notebooks --extra export --group book pyproject.toml \
		--constraints requirements.txt -o requirements-site.txt

clean:
	rm -rf site dist .cache

.venv/site-installed: requirements-site.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "geomsan needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv --clear .venv
	$(INSTALL) -r requirements-site.txt -e .
	$(BIN)/python -m compileall -q src
	@touch $@

.venv/installed: requirements.txt .venv/site-installed
	$(INSTALL) -r requirements.txt
	@touch $@
