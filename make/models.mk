# `make models` makes every bundled model from nothing. Run it again after a stop, and it goes on where it was.
TEXTURES ?= $(wildcard ../shared/backgrounds)
SCENES ?= --count 24000 --prints 12000 --hives 6000 --boards 1000
TRAIN ?=
MODELS_WORK ?= work
MODELS_OUT ?= models/hivesight_models

# The face model learns from the detector's mistakes, so the detector comes first.
MODELS := tiles faces symbols pieces

.PHONY: models

models: $(VENV)/.train
	$(BIN)/python -m hivesight_datasets scenes $(SCENES) --out $(MODELS_WORK)/scenes $(if $(TEXTURES),--backgrounds "$(TEXTURES)")
	set -e; for model in $(MODELS); do \
		$(BIN)/python -m hivesight_datasets train $$model --scenes $(MODELS_WORK)/scenes --checkpoints $(MODELS_WORK)/checkpoints $(TRAIN); \
		$(BIN)/python -m hivesight_datasets export $$model --checkpoints $(MODELS_WORK)/checkpoints --out $(MODELS_OUT); \
	done
