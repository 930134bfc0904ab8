PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/pyvenv.cfg
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: demo run test bench always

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

# A .venv that works is left alone. One that a failed try left behind is made again.
$(VENV): always
	@if $(BIN)/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null; then exit 0; fi; \
	if ! $(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null; then \
		echo "Knight Hawks needs Python 3.11 or later, and $(PYTHON) is older or missing." >&2; \
		echo "Install one and name it, as in: make PYTHON=python3.12" >&2; exit 1; \
	fi; \
	if ! $(PYTHON) -m venv --clear .venv; then \
		echo "$(PYTHON) could not make .venv. On Debian or Ubuntu, install python3-venv. Then run make again." >&2; \
		exit 1; \
	fi

.venv/run: requirements.txt $(VENV)
	$(BIN)/python -m pip install -q -r requirements.txt
	@touch $@

.venv/test: requirements.txt pyproject.toml $(VENV)
	$(BIN)/python -m pip install -q -e ".[test]"
	@touch $@

# d20 pins an old lark that would overwrite ours, so it gets a folder of its own.
.venv/bench: requirements.txt pyproject.toml $(VENV)
	$(BIN)/python -m pip install -q -e ".[test,bench]"
	$(BIN)/python -m pip install -q --upgrade --target .venv/d20 d20
	@touch $@
