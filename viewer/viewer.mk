# The page: bundled by esbuild, and embedded by http/assets.c.

WEB := $(BUILD)/web
WEB_BUNDLES := $(addprefix $(WEB)/,main.js main.css editor.js)
NODE_PACKAGES := node_modules/.package-lock.json
NODE_TOOLS := node_modules/.bin

$(NODE_PACKAGES): package.json package-lock.json | packages
	npm ci --include=dev --loglevel=error
	@touch $@

$(WEB_BUNDLES) &: $(shell find viewer/web/src -type f) viewer/web/tsconfig.json $(NODE_PACKAGES)
	$(NODE_TOOLS)/esbuild main=viewer/web/src/main.tsx editor=viewer/web/src/editor/code.ts --outdir=$(WEB) \
		--bundle --minify --format=esm --target=es2022 --log-level=warning

# Without Node.js, all is built but the page. A page that was built stays, since sudo's PATH may lack the user's Node.js.
PAGE ?= $(if $(wildcard $(BUILD)/page-yes)$(shell command -v node >/dev/null && command -v npm),yes,no)
PAGE_STAMP := $(BUILD)/page-$(PAGE)
$(PAGE_STAMP):
	@mkdir -p $(@D) && rm -f $(BUILD)/page-* && touch $@
	@[ $(PAGE) = yes ] || echo "Leaving out the page of glspy view, which needs Node.js and npm." >&2

ASSETS := $(BUILD)/objects/viewer/http/assets.o
$(ASSETS): $(PAGE_STAMP)
ifeq ($(PAGE),yes)
$(ASSETS): $(WEB_BUNDLES) viewer/web/index.html viewer/web/icon.svg
$(ASSETS): private PROJECT_FLAGS += -Wa,-I$(BUILD)
else
$(ASSETS): private PROJECT_FLAGS += -DWITHOUT_PAGE
endif
