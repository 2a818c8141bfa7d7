.PHONY: web lint-web format-web web-types

NODE_BIN := node_modules/.bin
# openapi-typescript needs TypeScript 5 as a library. The check itself uses 7, which takes a tenth of the time.
TSC := node node_modules/typescript-native/bin/tsc

PAGES := api/hivesight_api/web/licences.txt

# Builds the pages again after a change to their source. With no Node on the path, pip does it with one of its own.
web: $(PAGES)

$(PAGES): $(shell find web -type f) package-lock.json | $(VENV)/.run
	if command -v npm >/dev/null; then $(MAKE) node_modules/.package-lock.json && node web/build.mjs; else $(INSTALL) .; fi

# Checks the pages' source, and its requests against the routes as they are now. This needs Node.
lint-web: web-types
	$(NODE_BIN)/biome ci --error-on-warnings
	$(TSC)

format-web: node_modules/.package-lock.json
	$(NODE_BIN)/biome check --write

web-types: $(VENV)/.run node_modules/.package-lock.json
	mkdir -p build/web
	$(BIN)/python -m hivesight_api.describe > build/web/openapi.json
	$(NODE_BIN)/openapi-typescript build/web/openapi.json --default-non-nullable=false --output build/web/openapi.d.ts

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
