# Tests and linters. Every tests/*/test_*.c is a program; the other files beside it are its helpers.

TEST_LIBS = $(shell pkg-config --libs cmocka)
TEST_LIBRARY := $(BUILD)/libtests.a
test_programs = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)/test_*.c))
TEST_HELPERS := $(foreach file,$(call sources,tests), \
                  $(if $(filter test_%.c main.c,$(notdir $(file))),,$(file)))

.PHONY: test-unit lint format

$(TEST_LIBRARY): $(call objects,$(TEST_HELPERS))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	@$(call link,$(TEST_LIBS))

test-unit: $(call test_programs,unit) $(call test_programs,scenarios) ## unit tests and scenarios only
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

C_FILES := $(sort $(shell find $(PRODUCT_FOLDERS) tests -name '*.[ch]'))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

# The object file stands for the source and every header that it includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY $*.c"
	@clang-tidy --quiet $*.c -- $(COMPILE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(TIDY_STAMPS) ## clang-format, clang-tidy and shellcheck
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck .ci/run $(wildcard scripts/*.sh)

format: ## rewrite the C files in the project's style
	@clang-format -i $(C_FILES)
