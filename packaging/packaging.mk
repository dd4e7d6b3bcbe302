# What `make install` adds to the programs, and the forms in which Muster is handed to others.

IMAGE := $(BUILD)/muster-$(VERSION).oci.tar
DEB := $(BUILD)/muster_$(VERSION)_$(shell dpkg --print-architecture 2>/dev/null).deb
DIST := $(BUILD)/muster-$(VERSION).tar.gz

SHIPPED_DATA := $(shell find deploy -type f -not -path 'deploy/image/*')
# In place of the chart's link to the folder above it, which would send `cp -rL` round in circles.
CHART_BASE := $(patsubst deploy/%,deploy/helm/base/%,$(filter-out deploy/helm/%,$(SHIPPED_DATA)))
SHIPPED_DOCS := README.md LICENSE $(shell find docs examples -type f)

# Usage: $(call install_files,FILES,FOLDER). Each keeps its path below the folder.
install_files = tar -cf - --hard-dereference --mode=u=rwX,go=rX $(1) | \
                (umask 022 && mkdir -p "$(2)" && tar -xmf - --no-same-owner -C "$(2)")

.PHONY: install-data image deb dist

install: install-data
install-data: $(BUILD)/musterd
	@$(call install_files,$(SHIPPED_DATA) $(CHART_BASE),$(SHARE)/muster)
	@$(call install_files,$(SHIPPED_DOCS),$(SHARE)/doc/muster)
	@$< --help | awk -v version=$(VERSION) -v share="$(PREFIX)/share" \
	    -f packaging/musterd-manual.awk >$(BUILD)/musterd.8
	install -D -m 644 $(BUILD)/musterd.8 "$(SHARE)/man/man8/musterd.8"

image: ## the container image as an OCI archive, with no engine, root or registry
	@scripts/packages.sh check build image
	+@$(MAKE) --no-print-directory $(IMAGE)
	@echo $(IMAGE)

deb: ## a Debian package of both programs, the manual and the manifests
	@scripts/packages.sh check build deb
	+@$(MAKE) --no-print-directory $(DEB)
	@echo $(DEB)

dist: ## a source tarball of the last commit
	@git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
	@mkdir -p $(BUILD)
	@git archive --prefix=muster-$(VERSION)/ --output=$(DIST) HEAD
	@echo $(DIST)

$(IMAGE): $(BUILD)/musterd $(BUILD)/muster deploy/image/Containerfile $(wildcard scripts/image*.sh)
	@scripts/image.sh $(BUILD) muster:$(VERSION) $@

$(DEB): $(BUILD)/musterd $(CLI_FILES)/muster.1 $(SHIPPED_DATA) $(SHIPPED_DOCS) scripts/deb.sh \
        $(wildcard packaging/*)
	@rm -rf $(BUILD)/deb
	+@$(MAKE) --silent --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb
	@scripts/deb.sh $(BUILD)/deb $(VERSION) $@
	@rm -rf $(BUILD)/deb
