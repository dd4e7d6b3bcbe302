# `make help` lists the targets. Sources are found by folder, so a new file needs no line here.

VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= $(if $(SANITIZE),build/asan,build)
CFLAGS ?= -O2 -g -fstack-protector-strong
LDFLAGS ?= -Wl,-z,relro,-z,now

PACKAGES := libcurl jansson sqlite3 libevent libevent_openssl openssl yaml-0.1
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
            -Wmissing-prototypes -Werror
# Deferred, so that pkg-config runs only after `make test` has installed the packages.
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -DMUSTER_VERSION='"$(VERSION)"' $(WARNINGS) \
                $(shell pkg-config --cflags $(PACKAGES))
LIBS = -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -pthread -lm
# For `muster top` alone: musterd does without.
CURSES_FLAGS = $(filter -I%,$(shell pkg-config --cflags ncursesw))
CURSES_LIBS = $(shell pkg-config --libs ncursesw)

ifdef SANITIZE
SANITIZERS := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
link = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(1) $(LIBS)

PRODUCT_FOLDERS := base quota queue storage kube controller cli
LIBRARY := $(BUILD)/libmuster.a

.PHONY: all install clean help
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/musterd $(BUILD)/muster ## build build/musterd and build/muster

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@

$(LIBRARY): $(call objects,$(filter-out %/main.c,$(call sources,$(PRODUCT_FOLDERS))))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/musterd: $(BUILD)/obj/controller/main.o $(LIBRARY)
	@$(call link)

$(BUILD)/muster: $(BUILD)/obj/cli/main.o $(LIBRARY)
	@$(call link,$(CURSES_LIBS))

$(BUILD)/obj/cli/top/screen.o: COMPILE_FLAGS += $(CURSES_FLAGS)

install: all ## install both programs, their manuals and the manifests (PREFIX, DESTDIR)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BUILD)/musterd $(BUILD)/muster "$(DESTDIR)$(PREFIX)/bin"
	ln -sf muster "$(DESTDIR)$(PREFIX)/bin/kubectl-muster"

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' \
	    $(filter-out %.d,$(MAKEFILE_LIST))

# A folder that generates sources, or installs more, has its own rules.
include $(sort $(wildcard cli/*.mk cli/*/*.mk kube/*/*.mk))
include packaging/packaging.mk
include tests/tests.mk
include tests/install/install.mk
include tests/fuzz/fuzz.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
