# make lint: the linters, on all code. make typecheck: the compilers and mypy, on all but the tests.
# clang-tidy reports clang's warnings too.

C_SOURCES := $(call find_code,src scripts tests,*.c)
TIDY_TARGETS := $(C_SOURCES:%=tidy/%)

.PHONY: lint lint-packages typecheck $(TIDY_TARGETS)

lint-packages:
	@scripts/packages.sh check build test lint

lint: $(TIDY_TARGETS) $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	clang-format --dry-run --Werror $(C_SOURCES) $(call find_code,src scripts tests,*.h)
	shellcheck .ci/run $(call find_code,scripts,*.sh) $(call find_code,tests,*.ba*s*)
	scripts/check/assertions.sh $(call find_code,tests,*.bats)
	flake8 src scripts tests
	scripts/check/page.sh $(BUILD)/page/lint $(PAGE_SCRIPTS)
	scripts/check/shaders.sh $(SHADERS) scripts/bench/baseline.comp
	scripts/check/includes.sh $(BUILD)/obj
	scripts/check/circles.sh $(CLI_OBJECTS) $(LIBRARY_OBJECTS)

TIDY_FLAGS = $(REQUIRED_FLAGS) -iquote tests/support
# Its size_t has 32 bits, which is enough within the limits of a page.
tidy/src/page/wasm/%: TIDY_FLAGS = $(WASM_FLAGS) $(WARNINGS) -Wno-shorten-64-to-32

# The analyser roams over a large heap, and does so a little faster on huge pages.
$(TIDY_TARGETS): tidy/%: | lint-packages
	@GLIBC_TUNABLES=glibc.malloc.hugetlb=1 clang-tidy --quiet $* -- $(TIDY_FLAGS) 2>/dev/null

# Where all was built with -Werror already, as in CI, nothing need be compiled again.
typecheck: | lint-packages
	$(MAKE) $(if $(filter -Werror,$(CFLAGS)),,BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror') all bench-tools
	$(foreach folder,src/api/python/wwsim scripts/bench scripts/page scripts/patterns,MYPYPATH=src/api/python mypy --strict --cache-dir $(BUILD)/mypy $(folder) &&) true
	tsc -p src/page/script
	@mkdir -p $(BUILD)/arm64
	for file in $(KERNEL_SOURCES); do \
		aarch64-linux-gnu-gcc $(REQUIRED_FLAGS) -idirafter /usr/include -O2 -Werror -c $$file \
		-o $(BUILD)/arm64/simd.o || exit; done
