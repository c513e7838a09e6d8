PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALL_EXTRA := $(PIP_INSTALL) --no-compile

# Extras are compiled as they are imported. Unless that is kept, every process does it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-neural test-spacy test-lowest test-newest test-wheel lint wheel bench screens

run: $(VENV)/.installed
	@$(BIN)/workbench

test: $(VENV)/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

test-neural: $(VENV)/.installed-neural
	$(BIN)/pytest -q tests/neural

test-spacy: $(VENV)/.installed-dev $(VENV)/.installed-spacy
	$(BIN)/pytest -q tests/features/tagging/test_spacy.py

test-wheel: wheel
	.ci/wheel

test-lowest test-newest: test-%: $(VENV)/.installed-dev
	PATH="$(abspath $(BIN)):$$PATH" .ci/versions $*

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy workbench/api.py  # which its stub hides from the line above
	$(BIN)/lint-imports

wheel: $(VENV)/.installed-dev
	rm -rf dist
	$(BIN)/python -m build --wheel

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

screens: $(VENV)/.installed-dev
	$(BIN)/python docs/draw_screens.py $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(INSTALL_EXTRA) --editable '.[$*]'
	@touch $@ $(VENV)/.installed

# The lowest PyTorch that the extra allows, and by pip, which may be set up to find a CPU build.
$(VENV)/.installed-neural: $(VENV)/.installed-dev
	$(PIP_INSTALL) --no-compile torch==2.13.0
	$(INSTALL_EXTRA) --editable '.[neural]'
	@touch $@

$(BIN)/uv: | $(BIN)/python
	$(PIP_INSTALL) uv
