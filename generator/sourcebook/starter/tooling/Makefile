PYTHON ?= python3
REV ?= HEAD
SOURCEBOOK := .venv/bin/sourcebook

.PHONY: site serve check diff

site: .venv/installed
	$(SOURCEBOOK) build --strict

serve: .venv/installed
	$(SOURCEBOOK) serve

check: .venv/installed
	$(SOURCEBOOK) check --strict

diff: .venv/installed
	$(SOURCEBOOK) diff '$(REV)'

.venv/installed: requirements-sourcebook.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
