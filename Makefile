PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint bench docs

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Tests that need these judges skip without them.
tests/node_modules: tests/package.json
	-npm install --prefix tests --no-package-lock --no-audit --no-fund && touch $@

demo: .venv/installed
	$(BIN)/texelier bake brick bark marble.black lava leaf -o out

test: .venv/installed-dev tests/node_modules
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

docs: .venv/installed-dev
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.gallery
	$(BIN)/python -m scripts.patterns
	$(BIN)/python -m scripts.props
