name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # A pull request is checked out as a merge, whose first parent is its base.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      - run: pip install -r requirements.txt
      - name: Summarise what a reader would see change
        if: github.event_name == 'pull_request'
        continue-on-error: true # The check below says what is wrong.
        run: geomsan diff HEAD^ --format markdown --figures "$RUNNER_TEMP/figures.html" >> "$GITHUB_STEP_SUMMARY"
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
      # Marks each finding on its line of the pull request.
      - run: geomsan check --format github
      - run: pytest
      - run: mkdocs build --strict
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
