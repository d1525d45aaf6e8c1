# The tests. Each `test-*` target can be made alone, and `make -j` runs them side by side.

# Nothing may depend on the user's display, locale or shader cache.
SHADER_CACHE ?= $(abspath $(BUILD))/shader-cache
TEST_ENV = $(if $(V),,@)env -u DISPLAY -u WAYLAND_DISPLAY LC_ALL=C MESA_SHADER_CACHE_DIR=$(SHADER_CACHE) \
	ASAN_OPTIONS=detect_leaks=$(if $(filter $@,$(LEAK_CHECKED)),1 ALL_ENGINES=$(if $(SANITIZED),auto,all),0)
ONLY_GL_42 := MESA_GL_VERSION_OVERRIDE=4.2 MESA_GLSL_VERSION_OVERRIDE=420 \
	MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader
ONLY_ES_20 := MESA_GLES_VERSION_OVERRIDE=2.0 MESA_EXTENSION_OVERRIDE='-GL_OES_texture_3D -GL_EXT_texture_rg'
KERNELS := portable $(shell grep -qw avx2 /proc/cpuinfo && echo avx2) \
	$(shell grep -qw avx512f /proc/cpuinfo && echo avx512)

UNITS := $(filter-out engines,$(basename $(notdir $(wildcard tests/unit/*.c))))
UNIT_TARGETS := $(UNITS:%=test-%)
# Each row of the table is tested, and an engine with a kernel.c in each instruction set.
ENGINES := $(shell sed -n 's/^ *ROW(\([a-z]*\)).*/\1/p' src/engines/table.h)
VECTOR_ENGINES := $(patsubst src/engines/%/kernel.c,%,$(filter src/engines/%,$(KERNEL_SOURCES)))
WORK_SHAPES := 2 3 4 5 6 # those that the small grids of a test would not choose
ENGINE_TARGETS := $(addprefix test-,$(filter-out $(VECTOR_ENGINES),$(ENGINES)) compute-gpu vertex-gpu \
	$(WORK_SHAPES:%=compute-%) vertex-2 \
	$(foreach engine,$(VECTOR_ENGINES),$(KERNELS:%=$(engine)-%)))

# Folders of .bats files, or single files.
CLI_TESTS ?= tests/cli
CLI_TARGETS := $(addprefix bats/,$(call find_code,$(CLI_TESTS),*.bats))

# Mesa leaks by the leak checker's lights, so only the runs that open no GL are held to it.
LEAK_CHECKED := $(filter-out test-render test-exhaustion,$(UNIT_TARGETS)) test-graph test-logic \
	$(VECTOR_ENGINES:%=test-%-portable) \
	$(patsubst %,bats/tests/cli/%.bats,vox inspect outputs wwtest tables harm people buses semantics memories)

.PHONY: test test-packages test-units test-cli test-newer-yosys test-address test-thread \
	$(UNIT_TARGETS) $(ENGINE_TARGETS) $(CLI_TARGETS)

test: test-cli test-units
test-units: $(ENGINE_TARGETS) $(UNIT_TARGETS)
test-cli: $(CLI_TARGETS)

test-packages:
	@scripts/packages.sh check build gl test

$(BUILD)/obj/tests/%.o: EXTRA_FLAGS := -iquote tests/support
# The plain stepper is slow enough without a sanitizer.
$(BUILD)/obj/tests/support/reference.o: EXTRA_FLAGS += -O3 -fno-sanitize=all
$(call objects,$(wildcard tests/unit/*.c tests/support/*.c)): | test-packages

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(call objects,$(wildcard tests/support/*.c)) $(BUILD)/core.a
	$(LINK) -lcmocka $(TEST_LINK_FLAGS)

$(BUILD)/tests/memory: TEST_LINK_FLAGS := -Wl,--wrap=calloc,--wrap=reallocarray
$(BUILD)/tests/exhaustion: TEST_LINK_FLAGS := \
	$(foreach name,malloc calloc reallocarray aligned_alloc strndup open_memstream vasprintf,-Xlinker --wrap=$(name))

$(UNIT_TARGETS): test-%: $(BUILD)/tests/%
	$(TEST_ENV) $<

# Under another name llvmpipe passes for a GPU, and so times its work shapes.
test-compute-gpu test-vertex-gpu: GL_LIMIT := force_gl_renderer=GPU
test-vertex test-vertex-2: GL_LIMIT := $(ONLY_GL_42)
test-fragment: GL_LIMIT := $(ONLY_ES_20)
$(ENGINE_TARGETS): test-%: $(BUILD)/tests/engines
	$(TEST_ENV) $(GL_LIMIT) $< $(subst -, ,$*)

# On circuits as small as these, llvmpipe's threads would spend most of their time on waking each other.
$(CLI_TARGETS): bats/%: $(BUILD)/wwsim | test-packages
	$(TEST_ENV) LP_NUM_THREADS=0 BUILD=$(abspath $(BUILD)) bats --tap $*

bats/tests/cli/python.bats bats/tests/package/install.bats: library

# conda-forge's Yosys is newer than Debian's. No other program of its environment joins the path.
$(BUILD)/newer/yosys:
	micromamba create -q -y -p $(abspath $(BUILD))/conda -c conda-forge yosys
	$(call step,LINK) ln -sf ../conda/bin/yosys $@

test-newer-yosys: $(BUILD)/newer/yosys $(BUILD)/wwsim
	PATH=$(abspath $(<D)):$$PATH $(MAKE) test-cli \
		CLI_TESTS='$(patsubst %,tests/cli/%.bats,verilog semantics clocks sources names) tests/peers/icarus.bats'

# The tests start thousands of programs, and each starts sooner if it has nothing to relocate.
SANITIZED_BUILD = SANITIZED=1 SHADER_CACHE=$(SHADER_CACHE) EMBEDDED_FROM=$(BUILD) \
	LDFLAGS='-no-pie -static-libasan -static-libubsan -static-libtsan -fuse-ld=lld'
test-address test-thread: $(EMBEDDED_OBJECTS)

# The work shapes differ only in their shaders, which no sanitizer sees.
test-address:
	$(MAKE) BUILD=$(BUILD)/address $(SANITIZED_BUILD) \
		CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
		test-cli $(filter-out $(WORK_SHAPES:%=test-compute-%) test-vertex-2,$(ENGINE_TARGETS)) $(UNIT_TARGETS) fuzz-seeds \
		CLI_TESTS='$(filter-out %/limits.bats %/python.bats,$(wildcard tests/cli/*.bats))'

test-thread:
	$(MAKE) BUILD=$(BUILD)/thread $(SANITIZED_BUILD) CFLAGS='-O1 -g1 -fsanitize=thread' \
		test-hashlife-portable $(KERNELS:%=test-simd-%) test-pool test-api test-cli CLI_TESTS=tests/cli/threads.bats
