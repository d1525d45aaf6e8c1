# make [all | install | uninstall | deb | test | lint | typecheck | fuzz | bench | computer | patterns | programs | pictures | clean]
# CC, CPPFLAGS, CFLAGS and LDFLAGS are yours; what the build needs is kept apart from them.
# V=1 shows each command.

BUILD ?= build
CFLAGS ?= -O2 -g1
PKG_CONFIG ?= pkg-config

# Mini-XML's module has its version in its name since version 4.
MXML := $(shell $(PKG_CONFIG) --exists mxml4 && echo mxml4 || echo mxml)
MODULES := epoxy glfw3 zlib libdeflate spng jansson popt libutf8proc $(MXML)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wno-format-nonliteral -Wvla -Wundef -Wno-unused-parameter -Wno-missing-field-initializers
# As system headers, the libraries' code is not held to our warnings.
MODULE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES) 2>/dev/null))
REQUIRED_FLAGS := -std=c11 -D_GNU_SOURCE -pthread -fPIC -fvisibility=hidden -iquote src -iquote . $(MODULE_FLAGS) $(WARNINGS)
# GLFW is loaded at run time.
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(filter-out glfw3,$(MODULES)) 2>/dev/null) -lgif -lresolv -pthread -ldl -lm

# A recipe that starts with $(call step,NAME) prints one short line.
step = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '%-5s %s\n' $(1) $(@:$(BUILD)/obj/%=%);)) \
	mkdir -p $(@D);
COMPILE = $(call step,CC) $(CC) $(REQUIRED_FLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS) -MMD -MP -c -o $@ $<
LINK = $(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)
LINK_SHARED = $(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ \
	-Wl,-soname,$(SONAME),--version-script,src/api/exports.map,--as-needed $(LIBRARIES)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

find_code = $(sort $(shell find $(1) -type f -name '$(2)'))

VERSION := $(shell sed -n 's/^.define WWSIM_VERSION "\(.*\)"/\1/p' src/api/wwsim.h)
SONAME := libwwsim.so.0
WASM_ONLY_SOURCES := $(call find_code,src/page/wasm,*.c)
SOURCES := $(filter-out $(WASM_ONLY_SOURCES),$(call find_code,src,*.c))
PYTHON_FILES := $(patsubst src/api/python/%,%,$(wildcard src/api/python/wwsim/*.*))
SHADER_FILES := $(call find_code,glsl,*)
SHADERS := $(filter %.comp %.vert %.frag,$(SHADER_FILES))
# The circuits that a design can name without a file.
PARTS := $(sort $(wildcard patterns/*.ww) $(addprefix patterns/,adder4.vox counter.vox crossing.vox \
	comparator.wwd flip-flop.wwd multiplexer.wwd))
EMBEDDED_OBJECTS := $(patsubst %,$(BUILD)/obj/%.o,shaders parts page_template)
CLI_OBJECTS := $(call objects,$(filter src/cli/%,$(SOURCES)))
LIBRARY_OBJECTS := $(call objects,$(filter-out src/cli/%,$(SOURCES))) $(EMBEDDED_OBJECTS)

# A kernel.c is built again for each wider instruction set, and one is chosen at run time.
KERNEL_SOURCES := $(filter %kernel.c,$(SOURCES))
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
LIBRARY_OBJECTS += $(foreach set,avx2 avx512,$(KERNEL_SOURCES:%.c=$(BUILD)/obj/%.$(set).o))
# Without it, a prefetch for writing is compiled as one for reading.
$(BUILD)/obj/src/engines/hashlife/%.o: EXTRA_FLAGS := -mprfchw
endif

.PHONY: all library patterns pictures clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/wwsim library

$(BUILD)/wwsim: $(CLI_OBJECTS) $(BUILD)/core.a
	$(LINK)

$(BUILD)/core.a: $(LIBRARY_OBJECTS)
	$(call step,AR) rm -f $@; $(AR) qcs $@ $^

# With PYTHONPATH=build/python, the module works before it is installed.
library: $(BUILD)/$(SONAME) $(PYTHON_FILES:%=$(BUILD)/python/%)
	@ln -sf $(SONAME) $(BUILD)/libwwsim.so
	@ln -sf ../../$(SONAME) $(BUILD)/python/wwsim/

$(BUILD)/$(SONAME): $(call objects,$(filter src/api/%,$(SOURCES))) \
		$(BUILD)/obj/src/engines/table.without-gl.o $(BUILD)/core.a
	$(LINK_SHARED)

$(BUILD)/python/%: src/api/python/%
	$(call step,COPY) install -m 644 $< $@

$(BUILD)/obj/%.without-gl.o: %.c | $(BUILD)/packages-found
	$(COMPILE) -DWITHOUT_GL

$(BUILD)/obj/%.o: %.c | $(BUILD)/packages-found
	$(COMPILE)

$(BUILD)/obj/%.avx2.o: %.c | $(BUILD)/packages-found
	$(COMPILE) -mavx2 -DINSTRUCTION_SET=avx2

$(BUILD)/obj/%.avx512.o: %.c | $(BUILD)/packages-found
	$(COMPILE) -mavx512f -DINSTRUCTION_SET=avx512

# No flag changes what is embedded, so a build with other flags may take it from a first one.
EMBEDDED_FROM ?= $(BUILD)
$(EMBEDDED_OBJECTS): $(BUILD)/obj/%.o: $(EMBEDDED_FROM)/%.c
	$(COMPILE)

$(BUILD)/parts.c: $(PARTS) scripts/embed-parts.sh | $(BUILD)/packages-found
	$(call step,EMBED) scripts/embed-parts.sh $(PARTS) >$@

$(BUILD)/shaders.c: $(SHADER_FILES) scripts/embed-shaders.sh | $(BUILD)/packages-found
	$(call step,EMBED) scripts/embed-shaders.sh $(SHADERS) >$@

$(BUILD)/packages-found: scripts/packages.sh
	@PKG_CONFIG='$(PKG_CONFIG)' scripts/packages.sh check build
	@mkdir -p $(BUILD)/obj
	@touch $@

patterns: $(BUILD)/wwsim
	python3 -B scripts/patterns/generate.py $< patterns
	for name in compact-multiplier decimal; do $< build patterns/$$name.v -o patterns/$$name.vox || exit; done

pictures: $(BUILD)/wwsim
	scripts/patterns/pictures.sh $< docs/pictures

clean:
	rm -rf $(BUILD)

include tests/tests.mk tests/fuzz/fuzz.mk $(wildcard scripts/*/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
