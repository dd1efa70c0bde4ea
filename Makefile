PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
INSTALL := $(BIN)/pip install --disable-pip-version-check
VENV_FLAGS :=
AXE := .venv/node_modules/axe-core/axe.min.js

.PHONY: demo test lint pytest axe faults bench

demo: $(READY)
	@$(BIN)/debate run "Should we launch gift cards with this design?" --proposal scenarios/inputs/gift-cards.md --model local

test: lint pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

pytest: $(READY)
	$(BIN)/pytest -q -n 3 --dist worksteal

# Without it, the tests skip the check of the pages' accessibility.
axe: $(AXE)

$(AXE): | $(READY)
	npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@4.14.1

faults: $(READY)
	$(BIN)/python -m benchmarks.fault_run

bench: $(READY)
	$(BIN)/python -m benchmarks.speed_run

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV_FLAGS) .venv
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[local,web,temporal,mcp,dev]'
	@touch $@
