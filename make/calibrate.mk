# `make calibrate` fits `sure` to the bundled models, and then tests it on photos that the fit never saw.
# Once a test's mistakes have been studied, `CALIBRATE="--seed 9"` fits on that test too, and renders a new one.
CALIBRATE ?=

.PHONY: calibrate

calibrate: $(VENV)/.synth
	$(BIN)/python -m hivesight_datasets calibrate $(CALIBRATE) $(if $(TEXTURES),--backgrounds "$(TEXTURES)")
