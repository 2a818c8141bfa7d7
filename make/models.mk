# `make models` makes every bundled model from nothing. Run it again after a stop, and it goes on where it was.
TEXTURES ?= $(wildcard ../shared/backgrounds)
SCENES ?=
TRAIN ?=
MODELS ?= pieces faces tiles symbols walls rims stacks piles bees owners marks
MODELS_WORK ?= work
MODELS_OUT ?= models/hivesight_models

.PHONY: models

# Without these, glibc hands each step's buffers back to the system, which costs a quarter of the time.
models: export MALLOC_MMAP_THRESHOLD_ := 1000000000
models: export MALLOC_TRIM_THRESHOLD_ := 2000000000
models: $(VENV)/.train
	$(BIN)/python -m hivesight_datasets scenes $(SCENES) --out $(MODELS_WORK)/scenes $(if $(TEXTURES),--backgrounds "$(TEXTURES)")
	set -e; for model in $(MODELS); do \
		$(BIN)/python -m hivesight_datasets train $$model --scenes $(MODELS_WORK)/scenes --checkpoints $(MODELS_WORK)/checkpoints $(TRAIN); \
		$(BIN)/python -m hivesight_datasets export $$model --checkpoints $(MODELS_WORK)/checkpoints --out $(MODELS_OUT); \
	done
