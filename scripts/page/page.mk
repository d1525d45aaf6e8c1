# The template of the HTML page: see src/page/page.h. WASM_CC must be clang.

WASM_CC ?= clang
PAGE := $(BUILD)/page
PAGE_SCRIPTS := $(call find_code,src/page/script,*.ts)

# The linker takes only what the page's calls reach. If it lacks a symbol, add that one's file.
WASM_SOURCES := $(WASM_ONLY_SOURCES) $(wildcard src/page/pack/*.c src/page/player/*.c) \
	$(patsubst %,src/base/%.c,error map memory names strings text) \
	$(patsubst %,src/circuit/%.c,bank bank_layout brick_index circuit colors controls debug_info \
		edit limits memory_record network panel regions topology wiring) \
	$(patsubst %,src/logic/%.c,events events_compile logic memories reduce simulate) \
	$(patsubst %,src/render/%.c,camera caster coloring compose displays exposure film framing legend \
		pick scene tree uniforms) \
	$(wildcard src/engines/graph/*.c) src/engines/engine.c src/gl/texture.c src/image/lettering.c \
	src/sim/stimulus.c
WASM_OBJECTS := $(WASM_SOURCES:%.c=$(PAGE)/%.o) $(PAGE)/shaders.o
# It has one thread. Only headers that suit any machine are taken from /usr/include.
WASM_FLAGS := --target=wasm32-wasi -std=c11 -D_GNU_SOURCE -DNDEBUG -mbulk-memory \
	-D_Thread_local= -iquote src \
	-isystem src/page/wasm/include -idirafter /usr/include
WASM_COMPILE = $(call step,WASM) $(WASM_CC) $(WASM_FLAGS) -O2 -Werror=implicit -MMD -MP -c -o $@ $<

$(PAGE)/%.o: %.c | $(BUILD)/packages-found
	$(WASM_COMPILE)

$(PAGE)/shaders.o: $(BUILD)/shaders.c
	$(WASM_COMPILE)

# The C may leave undefined only what the script supplies.
$(PAGE)/imports.txt: src/page/script/core.ts src/page/script/webgl.ts
	$(call step,LIST) grep -ohE '\b(gl[A-Z]|script_)\w+' $^ >$@

$(PAGE)/core.wasm: $(WASM_OBJECTS) $(PAGE)/imports.txt
	$(call step,LINK) $(WASM_CC) --target=wasm32-wasi -nostartfiles -o $@ $(WASM_OBJECTS) \
		-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=1048576 \
		-Wl,--allow-undefined-file=$(PAGE)/imports.txt

$(PAGE)/%.js: $(PAGE_SCRIPTS) | $(BUILD)/packages-found
	$(call step,JS) esbuild src/page/script/$*.ts --bundle --minify --target=es2020 \
		--log-level=warning --outfile=$@

$(BUILD)/page_template.c: src/page/page.html src/page/page.css $(PAGE)/main.js $(PAGE)/worker.js \
		$(PAGE)/core.wasm scripts/page/embed.sh
	$(call step,EMBED) scripts/page/embed.sh $(filter-out %.sh,$^) >$@

-include $(WASM_OBJECTS:.o=.d)
