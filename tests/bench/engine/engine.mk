# The engine at scale, which needs no control plane.

ENGINE_BENCH := $(BUILD)/tests/bench/bench-engine

$(ENGINE_BENCH): $(call objects,$(call sources,tests/bench/engine)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(call link)

.PHONY: bench-engine run-bench-engine

bench-engine: ## time the engine with 5,000 nodes and 100,000 waiting gangs, and with a tenth
	+@$(call set_up_and_make,build,run-$@)

run-bench-engine: $(ENGINE_BENCH)
	@$(ENGINE_BENCH) $(NODES)
