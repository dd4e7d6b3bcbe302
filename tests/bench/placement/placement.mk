# The placement benchmarks, which need no control plane.

PLACEMENT_BENCH := $(BUILD)/tests/bench/bench-placement

$(PLACEMENT_BENCH): $(call objects,$(call sources,tests/bench/placement)) $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	@$(call link,$(TEST_LIBS))

.PHONY: bench-placement run-bench-placement

bench-placement: ## time the placement search, and measure its packing (NODES=file.csv)
	+@$(call set_up_and_make,build test,run-$@)

run-bench-placement: $(PLACEMENT_BENCH)
	@$(PLACEMENT_BENCH) $(if $(NODES),"$(NODES)")
