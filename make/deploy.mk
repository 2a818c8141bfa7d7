.PHONY: bundle test-lowest

BUNDLED := hivesight hivesight_api hivesight_models hivesight_platform hivesight_rules hivesight_vision fastapi_offline
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)

# A folder with a program that needs no Python, for the system that builds it. A fresh environment keeps torch out.
bundle:
	rm -rf build/bundle dist/hivesight
	$(PYTHON) -m venv build/bundle/venv
	build/bundle/venv/$(SCRIPTS)/pip install --quiet --no-compile . 'pyinstaller>=6.10'
	cd build/bundle && venv/$(SCRIPTS)/pyinstaller ../../deploy/bundle.py --name hivesight --distpath ../../dist \
		--log-level WARN --recursive-copy-metadata hivesight $(addprefix --collect-all ,$(BUNDLED))
	dist/hivesight/hivesight read docs/sample.jpg
	@echo "Hand out the whole folder dist/hivesight. A double click on the program in it starts hivesight."

# The tests, on the oldest release of each dependency that pyproject.toml admits.
test-lowest:
	rm -rf build/lowest
	$(PYTHON) -m venv build/lowest
	build/lowest/bin/pip install --quiet uv
	build/lowest/bin/uv pip compile --quiet --python build/lowest --resolution lowest-direct --only-binary :all: \
		--output-file build/lowest/pins.txt pyproject.toml
	build/lowest/bin/uv pip install --quiet --python build/lowest --constraint build/lowest/pins.txt --editable '.[dev]'
	build/lowest/bin/pytest $(ARGS)
