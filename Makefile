PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test bench

demo: .venv/run
	$(BIN)/python bot.py demo

run: .venv/run
	$(BIN)/python bot.py

test: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

bench: .venv/bench
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt
	@touch $@

.venv/test: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[test]"
	@touch $@

# d20 pins an old lark that would overwrite ours, so it gets a folder of its own.
.venv/bench: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[test,bench]"
	$(BIN)/python -m pip install -q --upgrade --target .venv/d20 d20
	@touch $@
