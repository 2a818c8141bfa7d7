.PHONY: site

SITE_PORT ?= 8080

# Builds the app that needs no computer, and serves it to this computer alone.
site: $(VENV)/.site web
	$(BIN)/hivesight site build/site
	$(BIN)/python -m http.server $(SITE_PORT) --bind 127.0.0.1 --directory build/site

$(VENV)/.site: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[site]'
	touch $@ $(VENV)/.run
