# make fuzz [FUZZ_SECONDS=60]: fuzzes each reader in turn. make fuzz-seeds only replays the seeds.
# What a run finds is kept in $(BUILD)/fuzz/, and the next run starts from there.

FUZZ_SECONDS ?= 60
FUZZ_READERS := $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZERS := $(filter-out replay,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
# A kind of file has a fuzzer of its own name, or else is one of the circuit formats.
fuzzer_for = $(or $(filter $(1),$(FUZZERS)),reader)

.PHONY: fuzz fuzz-build fuzz-seeds $(FUZZ_READERS:%=fuzz-%)

fuzz: $(FUZZ_READERS:%=fuzz-%)

fuzz-build:
	@scripts/packages.sh check fuzz
	$(MAKE) BUILD=$(FUZZ) CC=clang CFLAGS='$(FUZZ_FLAGS)' $(FUZZERS:%=$(FUZZ)/fuzzers/%)

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/core.a
	$(LINK) -fsanitize=fuzzer

$(BUILD)/replayers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/replay.o $(BUILD)/core.a
	$(LINK)

$(FUZZ_READERS:%=fuzz-%): fuzz-%: fuzz-build
	@mkdir -p $(FUZZ)/corpus/$*
	FUZZ_FORMAT=$* $(FUZZ)/fuzzers/$(call fuzzer_for,$*) -max_total_time=$(FUZZ_SECONDS) -max_len=4096 \
		-timeout=60 -artifact_prefix=$(FUZZ)/$*- $(FUZZ)/corpus/$* tests/fuzz/seeds/$*

fuzz-seeds: $(FUZZERS:%=$(BUILD)/replayers/%)
	$(foreach name,$(FUZZ_READERS),FUZZ_FORMAT=$(name) $(BUILD)/replayers/$(call fuzzer_for,$(name)) tests/fuzz/seeds/$(name)/* &&) true
