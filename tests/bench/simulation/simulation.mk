# The simulator's benchmark, which needs a trace and no control plane.

SIMULATION_BENCH := $(BUILD)/tests/bench/bench-simulation

$(SIMULATION_BENCH): $(BUILD)/obj/tests/bench/simulation/main.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(call link)

.PHONY: bench-simulation run-bench-simulation

bench-simulation: ## time the replay of a trace, and of its tenths (TRACE=file, NODES=100, GPUS=8)
	+@$(call set_up_and_make,build,run-$@)

run-bench-simulation: $(SIMULATION_BENCH)
	@$(SIMULATION_BENCH) $(if $(TRACE),"$(TRACE)") $(or $(NODES),100) $(or $(GPUS),8)
