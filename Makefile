PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test coverage faults lint bench messages lock

run: .venv/.run
	$(BIN)/groupvote serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

coverage: .venv/.dev
	$(MAKE) test ARGS="-m 'not browser and not processes' --cov --cov-report term-missing --cov-fail-under 95"

# Needs PostgreSQL and Redis.
faults: .venv/.dev
	$(BIN)/python -m tests.faults.run $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

# Needs GNU gettext.
messages: .venv/.dev
	$(BIN)/groupvote makemessages --all --no-location --no-wrap --no-obsolete --ignore tests --ignore benchmarks
	$(BIN)/groupvote compilemessages --ignore .venv

# Needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(LOCK) --output-file requirements.txt
	$(LOCK) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	@echo "Installing Groupvote into .venv. The first time takes a minute or two."
	$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

.venv/.dev: requirements-dev.txt .venv/.run
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@
