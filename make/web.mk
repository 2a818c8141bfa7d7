.PHONY: lint-web format-web web-types

NODE_BIN := node_modules/.bin
# openapi-typescript needs TypeScript 5 as a library. The check itself uses 7, which takes a tenth of the time.
TSC := node node_modules/typescript-native/bin/tsc

# Checks the pages' scripts, and their requests against the routes as they are now. Only this needs Node.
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
	npm ci --no-audit --no-fund
