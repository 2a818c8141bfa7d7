# `make calibrate` fits `sure` to the bundled models, and then tests it on photos that the fit never saw.
CALIBRATE ?=

.PHONY: calibrate

calibrate: $(VENV)/.synth
	$(BIN)/python -m hivesight_datasets calibrate $(CALIBRATE) $(if $(TEXTURES),--backgrounds "$(TEXTURES)")
