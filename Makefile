PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The pins are what CI runs on Python 3.11; pyproject.toml has the ranges.
PINS := --constraint constraints.txt

.PHONY: play test test-long test-slow test-exhaustive lint

play: .venv/play-ready
	$(BIN)/wakka play --show $(ARGS)

test: .venv/test-ready
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

test-long:
	$(MAKE) test ARGS="-m 'long and not slow and not exhaustive' $(ARGS)"

test-slow: .venv/core-ready
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "slow and not real_time" $(ARGS)
	$(BIN)/pytest -m real_time $(ARGS)

test-exhaustive:
	$(MAKE) test ARGS="-m exhaustive $(ARGS)"
	$(BIN)/python tests/pinned.py
	.ci/check-ranges lowest
	.ci/check-ranges newest

lint: .venv/test-ready .venv/source/wakka
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) .ci/check-platform.py
	$(PYTHON) -m venv .venv

.venv/play-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) $(PINS) --editable .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) $(PINS) --editable '.[dev]'
	touch $@ .venv/play-ready

# lab/ imports `wakka`, which pyright can find only as a folder of that name.
.venv/source/wakka: | $(BIN)/python
	mkdir -p $(@D)
	ln -s ../.. $@

# Debian's RetroArch has no Atari 2600 core, and this wheel holds one.
.venv/core-ready: .venv/test-ready
	$(INSTALL) $(PINS) --no-deps --no-compile stable-retro
	touch $@
