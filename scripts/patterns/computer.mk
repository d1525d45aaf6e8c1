# make computer builds the machine of docs/computer.md, and make programs compiles its programs.

PROGRAMS := $(patsubst %,patterns/programs/%,blocks hello instructions)
PROGRAM_SOURCES := $(wildcard patterns/programs/*.c)

.PHONY: computer programs lint-programs

computer: $(BUILD)/computer.vox

$(BUILD)/computer.vox: patterns/computer.wwd patterns/computer.v patterns/programs/blocks.hex $(BUILD)/wwsim
	$(call step,BUILD) $(BUILD)/wwsim build $< -o $@

programs:
	for name in $(PROGRAMS); do patterns/programs/compile.sh $$name.hex $$name.c || exit; done

lint: lint-programs

# builtins.c must use reserved names, and the text of an __asm__ cannot be in parentheses.
lint-programs: | lint-packages
	clang-format --dry-run --Werror $(PROGRAM_SOURCES) patterns/programs/*.h
	shellcheck patterns/programs/*.sh
	clang-tidy --quiet --checks=-bugprone-reserved-identifier,-bugprone-macro-parentheses $(PROGRAM_SOURCES) -- \
		--target=riscv32 -march=rv32i -std=c11 -ffreestanding $(WARNINGS) -Werror
