name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stages: [lint test, ci-only, same-bytes lowest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - if: contains(matrix.stages, 'ci-only')
        uses: mamba-org/setup-micromamba@v2
      - if: contains(matrix.stages, 'ci-only')
        uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: .ci/run ${{ matrix.stages }}

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - name: Summarise what a reader would see change
        if: github.event_name == 'pull_request'
        continue-on-error: true # The check below says what is wrong.
        run: make .venv/site-installed && .venv/bin/geomsan diff HEAD^ --format markdown --figures "$RUNNER_TEMP/figures.html" >> "$GITHUB_STEP_SUMMARY"
      # A summary cannot hold images.
      - id: figures
        if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v7
        with:
          path: ${{ runner.temp }}/figures.html
          archive: false
          if-no-files-found: ignore
      - if: steps.figures.outputs.artifact-url
        env:
          URL: ${{ steps.figures.outputs.artifact-url }}
        run: echo "[The changed figures, old beside new]($URL)" >> "$GITHUB_STEP_SUMMARY"
      - name: Mark findings on their lines
        run: make .venv/site-installed && .venv/bin/geomsan check --format github
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.event_name == 'push'
    needs: [test, site]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
