PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: serve demo demo-live test lint bench wheel-check train-setup

demo: $(VENV)/.run
	$(BIN)/hivesight read docs/sample.jpg --draw build/demo
	@echo "The reading is drawn in build/demo/sample.reading.jpg"

demo-live: $(VENV)/.synth
	rm -rf build/demo-live/data
	$(BIN)/python -m hivesight.datasets.video demo build/demo-live
	$(BIN)/hivesight serve --config build/demo-live/tables.toml --data build/demo-live/data $(ARGS)

serve: $(VENV)/.run
	$(BIN)/hivesight serve $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest

lint: $(VENV)/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/read.py
	$(BIN)/python benchmarks/live.py
	$(BIN)/python benchmarks/games.py
	$(BIN)/python benchmarks/removal.py
	$(BIN)/python benchmarks/hive.py
	$(BIN)/python benchmarks/serve.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/desk.py

# Installs a wheel apart from the source, and reads a photo with it from an empty folder and from the clone.
wheel-check: $(VENV)/.run
	rm -rf build/wheel && mkdir -p build/wheel/elsewhere
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir build/wheel .
	$(PYTHON) -m venv build/wheel/venv
	build/wheel/venv/bin/pip install --quiet build/wheel/*.whl
	cd build/wheel/elsewhere && ../venv/bin/hivesight read ../../../docs/sample.jpg --draw .
	build/wheel/venv/bin/python -m hivesight read docs/sample.jpg

train-setup: $(VENV)/.train

-include make/*.mk

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.synth: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[synth]'
	touch $@ $(VENV)/.run

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.synth $(VENV)/.run

$(VENV)/.train: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,train]'
	touch $@ $(VENV)/.dev $(VENV)/.synth $(VENV)/.run
