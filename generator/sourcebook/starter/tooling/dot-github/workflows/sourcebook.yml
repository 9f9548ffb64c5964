# Checks each pull request, and publishes the default branch on GitHub Pages.
# Once, under Settings, Pages, set the source to "GitHub Actions".
name: Site

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  PROJECT: .  # The project's folder in the repository.

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: read  # For the site's address.
    defaults:
      run:
        working-directory: ${{ env.PROJECT }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2  # A pull request comes as a merge, whose first parent is its base.
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        id: install
        run: |
          python3 -m venv .venv
          .venv/bin/pip install --quiet --requirement requirements-sourcebook.txt
      - name: Check
        run: .venv/bin/sourcebook check --strict --format github
      - uses: actions/configure-pages@v6
        id: pages
        if: github.event_name != 'pull_request'
      - name: Build
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}  # mkdocs.yml reads it.
        run: .venv/bin/sourcebook build --strict --out site
      - name: Summarise the changes
        # Also after a failed check, since the summary shows what broke an assertion.
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.install.outcome == 'success' }}
        run: .venv/bin/sourcebook diff HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-pages-artifact@v5
        if: github.event_name != 'pull_request'
        with:
          path: ${{ env.PROJECT }}/site
          include-hidden-files: true  # Or .well-known/ is dropped.

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy
