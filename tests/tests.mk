# The tests. Each `test-*` target can be made alone.

# Nothing may depend on the user's display or shader cache.
TEST_ENV := env -u DISPLAY -u WAYLAND_DISPLAY MESA_SHADER_CACHE_DIR=$(abspath $(BUILD))/shader-cache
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
ENGINE_TARGETS := $(addprefix test-,$(filter-out $(VECTOR_ENGINES),$(ENGINES)) compute-gpu \
	$(WORK_SHAPES:%=compute-%) \
	$(foreach engine,$(VECTOR_ENGINES),$(KERNELS:%=$(engine)-%)))

CLI_TESTS ?= tests/cli
LEAK_CHECKED := vox inspect outputs wwtest tables harm people
ADDRESS_BUILD := BUILD=$(BUILD)/address CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

.PHONY: test test-packages test-units test-cli test-address test-thread $(UNIT_TARGETS) $(ENGINE_TARGETS)

test: test-units test-cli
test-units: $(UNIT_TARGETS) $(ENGINE_TARGETS)

test-packages:
	@scripts/packages.sh check build gl test

$(BUILD)/obj/tests/%.o: EXTRA_FLAGS := -iquote tests/support
$(call objects,$(wildcard tests/unit/*.c tests/support/*.c)): | test-packages

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(call objects,$(wildcard tests/support/*.c)) $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) -lcmocka $(TEST_LINK_FLAGS)

$(BUILD)/tests/memory: TEST_LINK_FLAGS := -Wl,--wrap=calloc,--wrap=reallocarray
$(BUILD)/tests/exhaustion: TEST_LINK_FLAGS := \
	$(foreach name,malloc calloc reallocarray aligned_alloc strndup open_memstream vasprintf,-Xlinker --wrap=$(name))

$(UNIT_TARGETS): test-%: $(BUILD)/tests/%
	$(TEST_ENV) $<

# Under another name llvmpipe passes for a GPU, and so times its work shapes.
test-compute-gpu: GL_LIMIT := force_gl_renderer=GPU
test-vertex: GL_LIMIT := $(ONLY_GL_42)
test-fragment: GL_LIMIT := $(ONLY_ES_20)
$(ENGINE_TARGETS): test-%: $(BUILD)/tests/engines
	$(TEST_ENV) $(GL_LIMIT) $< $(subst -, ,$*)

test-cli: $(BUILD)/wwsim library | test-packages
	$(TEST_ENV) BUILD=$(abspath $(BUILD)) bats --tap $(CLI_TESTS)

# Mesa leaks and races by these tools' lights, so only the runs that open no GL are held to that.
test-address:
	ASAN_OPTIONS=detect_leaks=0 $(MAKE) $(ADDRESS_BUILD) test \
		CLI_TESTS='$(filter-out %/limits.bats %/python.bats,$(wildcard tests/cli/*.bats))'
	$(MAKE) $(ADDRESS_BUILD) $(filter-out test-render,$(UNIT_TARGETS)) test-graph \
		$(VECTOR_ENGINES:%=test-%-portable) test-cli CLI_TESTS='$(LEAK_CHECKED:%=tests/cli/%.bats)' \
		ALL_ENGINES=auto

test-thread:
	$(MAKE) BUILD=$(BUILD)/thread CFLAGS='-O2 -g -fsanitize=thread' $(KERNELS:%=test-simd-%) \
		test-hashlife-portable test-pool test-api test-cli CLI_TESTS=tests/cli/threads.bats
