# `make test` has the short run.

CHAOS := $(BUILD)/tests/chaos/test_chaos

.PHONY: chaos run-chaos

chaos: ## disturb two replicas under load, and check the promises (MINUTES=30, SEED=1)
	+@$(call set_up_and_make,build test cluster,run-$@)

run-chaos: $(CHAOS) | all
	@$(WITH_KUBERNETES) CHAOS_MINUTES=$(or $(MINUTES),30) CHAOS_SEED=$(or $(SEED),1) exec $(CHAOS)
