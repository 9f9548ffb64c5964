PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: site serve test lint pin clean

site: .venv/installed
	$(BIN)/sourcebook build --strict

serve: .venv/installed
	$(BIN)/sourcebook serve

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites constraints.txt from what is installed in .venv.
pin:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

clean:
	rm -rf .venv site site-mermaid2 build node_modules

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[charts,pdf]'
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[charts,pdf,dev]'
	touch $@
