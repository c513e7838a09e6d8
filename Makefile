PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test test-lowest test-newest lint wheel bench screens

run: $(VENV)/.installed
	@$(BIN)/workbench

test: $(VENV)/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

test-lowest test-newest: test-%: $(VENV)/.installed-dev
	PATH="$(abspath $(BIN)):$$PATH" .ci/versions $*

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy workbench/api.py  # which its stub hides from the line above
	$(BIN)/lint-imports

wheel: $(VENV)/.installed-dev
	$(BIN)/python -m build --wheel

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

screens: $(VENV)/.installed-dev
	$(BIN)/python docs/draw_screens.py $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable '.[$*]'
	@touch $@ $(VENV)/.installed
