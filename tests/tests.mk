# Tests, the demo, the benchmarks and the linters.
# Every tests/*/test_*.c is a program; the other files beside it are its helpers.

TEST_LIBS = $(shell pkg-config --libs cmocka) $(CURSES_LIBS)
test_programs = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1:%=tests/%/test_*.c)))
TEST_HELPERS := $(foreach file,$(call sources,tests), \
                  $(if $(filter test_%.c main.c,$(notdir $(file))),,$(file)))

QUICK_TESTS := $(call test_programs,unit scenarios)
CLUSTER_TESTS := $(call test_programs,chaos cluster)
SETUP_TESTS := $(call test_programs,setup)
DEMO := $(BUILD)/tests/demo/demo
BENCH := $(BUILD)/tests/bench/bench

# Two libraries, so that the helpers of quick tests and of cluster tests may share a name.
TEST_LIBRARY := $(BUILD)/libtests.a
TESTBED_LIBRARY := $(BUILD)/libtestbed.a
TESTBED_SOURCES := tests/testbed/% tests/chaos/% tests/cluster/% tests/bench/%

$(TEST_LIBRARY): $(call objects,$(filter-out $(TESTBED_SOURCES),$(TEST_HELPERS)))
$(TESTBED_LIBRARY): $(call objects,$(filter $(TESTBED_SOURCES),$(TEST_HELPERS)))
$(TEST_LIBRARY) $(TESTBED_LIBRARY):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(QUICK_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(TEST_LIBRARY) $(LIBRARY)
$(CLUSTER_TESTS) $(SETUP_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(TESTBED_LIBRARY) $(LIBRARY)
$(DEMO): $(BUILD)/obj/tests/demo/main.o $(TESTBED_LIBRARY) $(LIBRARY)
$(BENCH): $(BUILD)/obj/tests/bench/main.o $(TESTBED_LIBRARY) $(LIBRARY)

$(QUICK_TESTS) $(CLUSTER_TESTS) $(SETUP_TESTS):
	@mkdir -p $(@D)
	@$(call link,$(TEST_LIBS))

$(DEMO) $(BENCH):
	@mkdir -p $(@D)
	@$(call link)

C_FILES := $(sort $(shell find $(PRODUCT_FOLDERS) tests -name '*.[ch]' 2>/dev/null))

# A missing package is named before the compiler trips over it.
.PHONY: check-packages
$(call objects,$(filter %.c,$(C_FILES))): | check-packages
check-packages:
	@scripts/packages.sh check build

# Installs what is missing, then builds in a second make: under -j, nothing else orders the two.
set_up_and_make = scripts/packages.sh install $(1) && $(MAKE) --no-print-directory $(2)
WITH_KUBERNETES := KUBE_BIN=$$(scripts/kube-binaries.sh) && export KUBE_BIN &&

.PHONY: test test-unit test-cluster demo bench lint format
.PHONY: run-test run-test-unit run-test-cluster run-demo run-bench run-lint

test: ## set up, then run every test (SANITIZE=1, KUBE_VERSION, KUBE_BIN)
	+@$(call set_up_and_make,build test cluster,run-$@)

test-unit: ## unit tests and scenarios only
	+@$(call set_up_and_make,build test,run-$@)

test-cluster: ## tests on a real control plane only (ONLY=platform, TEST_FILTER='*quota*')
	+@$(call set_up_and_make,build test cluster,run-$@)

demo: ## set up, then show a queue moving on a local control plane (KEEP=1 leaves it running)
	+@$(call set_up_and_make,build cluster,run-$@)

bench: ## compare Muster with no queue, and with Kueue (ONLY=latency, RUNS, KUEUE, KUEUE_CONFIG)
	+@$(call set_up_and_make,build cluster,run-$@)

lint: ## clang-format, clang-tidy and shellcheck
	+@$(call set_up_and_make,build test lint,run-$@)

format: ## rewrite the C files in the project's style
	@clang-format -i $(C_FILES)

run-test: $(CLUSTER_TESTS) $(QUICK_TESTS) $(SETUP_TESTS) | all
	@$(WITH_KUBERNETES) scripts/run-tests.sh $^

run-test-unit: $(QUICK_TESTS)
	@scripts/run-tests.sh $^

run-test-cluster: $(if $(ONLY),$(ONLY:%=$(BUILD)/tests/cluster/test_%),$(CLUSTER_TESTS)) | all
	@$(WITH_KUBERNETES) scripts/run-tests.sh $^

run-demo: $(DEMO) | all
	@$(WITH_KUBERNETES) exec $(DEMO) $(if $(filter-out 0,$(KEEP)),--keep)

run-bench: $(BENCH) | all
	@$(WITH_KUBERNETES) exec $(BENCH) $(ONLY)

# The object file stands for the source and every header that it includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY $*.c"
	@clang-tidy --quiet $*.c -- $(COMPILE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

run-lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck .ci/run $(wildcard scripts/*.sh)

include tests/bench/engine/engine.mk
include tests/bench/placement/placement.mk
include tests/bench/simulation/simulation.mk
include tests/chaos/chaos.mk
