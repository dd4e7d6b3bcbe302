# Tests of the chart, the image and the package. The last two are made of this build's programs.

INSTALL_TESTS := $(call test_programs,install)

$(INSTALL_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,$(filter tests/install/%,$(TEST_HELPERS))) \
                              $(TESTBED_LIBRARY) $(LIBRARY) | helm-program
	@mkdir -p $(@D)
	@$(call link,$(TEST_LIBS))

$(BUILD)/tests/install/test_install: | $(IMAGE) $(DEB)

.PHONY: helm-program test-install run-test-install

# Now, since test_install has no network.
helm-program:
	@scripts/kube-binaries.sh helm >/dev/null

test-install: ## tests of the Helm chart, the image and the Debian package only
	+@$(call set_up_and_make,build test cluster,run-$@)

run-test: $(INSTALL_TESTS)

run-test-install: $(INSTALL_TESTS)
	@$(WITH_KUBERNETES) scripts/run-tests.sh $^
