PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The pins are what CI runs on Python 3.11; pyproject.toml has the ranges.
PINS := --constraint constraints.txt

.PHONY: play test lint

play: .venv/play-ready
	$(BIN)/wakka play --show $(ARGS)

test: .venv/test-ready
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wakka needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/play-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) $(PINS) --editable .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) $(PINS) --editable '.[dev]'
	touch $@ .venv/play-ready
