# Each tests/fuzz/test_NAME.c is a libFuzzer program. libFuzzer needs clang's instrumentation, so
# the parsers are compiled again. Whatever else they call comes from the ordinary library.

FUZZ := build/fuzz
FUZZ_CC ?= clang
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_NAMES := $(patsubst tests/fuzz/test_%.c,%,$(wildcard tests/fuzz/test_*.c))
SECONDS ?= 3

FUZZED_SOURCES := \
    $(call sources,base queue/cel kube/decode kube/extender kube/kinds kube/peers kube/rules) \
    $(call sources,kube/yaml cli/import) \
    quota/quantity.c queue/objects/labels.c queue/rules/breach.c \
    $(patsubst %,kube/%.c,annotations json manifests scheduler_config stamps) \
    $(patsubst %,kube/api/%.c,kubeconfig kubeconfig_entry scan) \
    $(patsubst %,controller/webhook/%.c,creation cron_job hearing json_patch review rules update) \
    $(patsubst %,cli/simulation/%.c,csv sheet swf trace values) cli/status/filter.c \
    $(filter-out tests/fuzz/test_%,$(call sources,tests/fuzz))

$(FUZZ)/obj/%.o: %.c | check-packages
	@mkdir -p $(@D)
	@echo "  CC $< (to fuzz)"
	@$(FUZZ_CC) $(filter-out $(WARNINGS),$(COMPILE_FLAGS)) -w $(CPPFLAGS) $(FUZZ_FLAGS) \
	    -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(FUZZ)/libfuzzed.a: $(FUZZED_SOURCES:%.c=$(FUZZ)/obj/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(FUZZ_NAMES:%=$(FUZZ)/test_%): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o $(FUZZ)/libfuzzed.a $(LIBRARY)
	@$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: fuzz run-fuzz

fuzz: ## fuzz each parser for a few seconds (ONLY=manifest, SECONDS=600)
	+@$(call set_up_and_make,build fuzz,run-$@)

run-fuzz: $(addprefix $(FUZZ)/test_,$(or $(ONLY),$(FUZZ_NAMES)))
	@scripts/fuzz.sh $(SECONDS) $^

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)
