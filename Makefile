PYTHON ?= python3
WHEEL_PYTHON ?= $(PYTHON)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: serve demo demo-live test test-quick lint bench wheel-check train-setup lock

demo: $(VENV)/.run
	$(BIN)/hivesight read docs/sample.jpg --draw build/demo
	@echo "The reading is drawn in build/demo/sample.reading.jpg"

demo-live: $(VENV)/.synth web
	rm -rf build/demo-live/data
	$(BIN)/python -m hivesight.datasets.video demo build/demo-live
	$(BIN)/hivesight serve --config build/demo-live/tables.toml --data build/demo-live/data $(ARGS)

serve: $(VENV)/.run web
	$(BIN)/hivesight serve $(ARGS)

test: $(VENV)/.dev web
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-quick: $(VENV)/.dev web
	$(BIN)/pytest -m "not slow and not browser" --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.train lint-web
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.dev
	set -e; for name in read live games removal hive retrace matches desk serve scale browser; do $(BIN)/python benchmarks/$$name.py; done

# Installs a wheel on WHEEL_PYTHON as a user does, with no pins. It then reads a photo, follows a video and serves both.
wheel-check: $(VENV)/.dev
	rm -rf build/wheel
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir build/wheel .
	$(WHEEL_PYTHON) -m venv build/wheel/venv
	build/wheel/venv/bin/pip install --quiet build/wheel/*.whl
	$(BIN)/pytest .ci/test_installed.py

train-setup: $(VENV)/.train

# Pins the newest versions that pyproject.toml allows. torch is pinned there, since its build differs by machine.
lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install --quiet '.[dev,train]'
	echo '# Made by `make lock`.' > constraints.txt
	build/lock/bin/pip freeze --exclude hivesight --exclude torch >> constraints.txt

-include make/*.mk

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/.synth: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[synth]'
	touch $@ $(VENV)/.run

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ $(VENV)/.synth $(VENV)/.run

$(VENV)/.train: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev,train]'
	touch $@ $(VENV)/.dev $(VENV)/.synth $(VENV)/.run
