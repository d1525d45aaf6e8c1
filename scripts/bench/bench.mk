# make bench [ONLY='soup golly']: see docs/performance.md.

BENCH := $(BUILD)/bench
WORKLOADS := $(patsubst %,$(BENCH)/%.vox,soup soup10 idle sparse sparse10 corner)
DRAWN_WORKLOADS := $(patsubst %,$(BENCH)/%.vox,rings noise counter32)
BENCH_TOOLS := $(addprefix $(BENCH)/,workload baseline stock_png bandwidth)

.PHONY: bench bench-tools

bench: $(BUILD)/wwsim library bench-tools $(WORKLOADS) $(DRAWN_WORKLOADS)
	@scripts/packages.sh check gl $(if $(filter-out gpu,$(or $(ONLY),all)),bench)
	MESA_SHADER_CACHE_DIR=$(abspath $(BUILD))/shader-cache python3 -B scripts/bench/targets.py $(BUILD) $(ONLY)

bench-tools: $(BENCH_TOOLS)

$(BENCH_TOOLS): $(BENCH)/%: $(BUILD)/obj/scripts/bench/%.o $(BUILD)/core.a
	$(LINK)

$(BENCH)/baseline: $(BENCH)/baseline_shader.c
$(BENCH)/baseline_shader.c: scripts/bench/baseline.comp
	@mkdir -p $(@D)
	scripts/embed-shaders.sh $< >$@

$(BUILD)/obj/scripts/bench/bandwidth.o: EXTRA_FLAGS := -march=native

$(WORKLOADS): $(BENCH)/%.vox: scripts/bench/workload.c | $(BENCH)/workload
	$(BENCH)/workload $* $@

$(DRAWN_WORKLOADS): $(BENCH)/%.vox: scripts/patterns/workloads.py | $(BUILD)/wwsim
	@mkdir -p $(@D)
	python3 -B $< $* | $(BUILD)/wwsim - -q -o $@
