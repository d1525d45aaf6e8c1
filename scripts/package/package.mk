# make install, uninstall and deb. PREFIX, LIBDIR, PYTHONDIR and DESTDIR are yours.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PYTHONDIR ?= $(shell scripts/package/python-folder.sh "$(PREFIX)")
ROOT = $(DESTDIR)$(PREFIX)
LIBRARY_ROOT = $(DESTDIR)$(LIBDIR)
MODULE_ROOT = $(DESTDIR)$(PYTHONDIR)/wwsim
PACKAGE := $(BUILD)/package
GENERATED := $(addprefix $(PACKAGE)/,man.txt bash.txt zsh.txt)

# Each is SOURCE:PLACE under share/. The manual's links lead to the pictures and the patterns.
SHARED_FILES = $(PACKAGE)/man.txt:man/man1/wwsim.1 \
	$(PACKAGE)/bash.txt:bash-completion/completions/wwsim \
	$(PACKAGE)/zsh.txt:$(ZSH_FOLDER)/_wwsim \
	$(foreach file,$(wildcard patterns/*.* patterns/programs/*),$(file):wwsim/$(file)) \
	$(foreach file,README.md $(wildcard docs/*.md docs/pictures/*),$(file):doc/wwsim/$(file))
ZSH_FOLDER ?= zsh/site-functions
OWN_FOLDERS := wwsim/patterns/programs wwsim/patterns wwsim doc/wwsim/docs/pictures doc/wwsim/docs doc/wwsim

.PHONY: install uninstall deb

all: $(GENERATED)

$(GENERATED:.txt=): $(PACKAGE)/%: $(BUILD)/obj/scripts/package/%.o $(filter-out %/main.o,$(CLI_OBJECTS)) \
		$(BUILD)/core.a
	$(LINK)

$(GENERATED): %.txt: %
	$(call step,GEN) $< >$@

install: all
	install -D -m 755 $(BUILD)/wwsim "$(ROOT)/bin/wwsim"
	install -D -m 644 src/api/wwsim.h "$(ROOT)/include/wwsim.h"
	install -D -m 644 $(BUILD)/$(SONAME) "$(LIBRARY_ROOT)/$(SONAME)"
	ln -sf $(SONAME) "$(LIBRARY_ROOT)/libwwsim.so"
	scripts/package/pkg-config.sh $(VERSION) "$(LIBDIR)" "$(PREFIX)/include" | \
		install -D -m 644 /dev/stdin "$(LIBRARY_ROOT)/pkgconfig/wwsim.pc"
	install -D -m 644 -t "$(MODULE_ROOT)" $(PYTHON_FILES:%=src/api/python/%)
	ln -sfr "$(LIBRARY_ROOT)/$(SONAME)" "$(MODULE_ROOT)/"
	@# Only root can tell the loader of a new library, and only root needs to.
	@[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || /sbin/ldconfig
	@for pair in $(SHARED_FILES); do \
		install -D -m 644 "$${pair%%:*}" "$(ROOT)/share/$${pair#*:}" || exit; done
	ln -sfn ../../wwsim/patterns "$(ROOT)/share/doc/wwsim/patterns"

uninstall:
	rm -f "$(ROOT)/bin/wwsim" "$(ROOT)/share/doc/wwsim/patterns" "$(ROOT)/include/wwsim.h"
	rm -f $(foreach file,$(SONAME) libwwsim.so pkgconfig/wwsim.pc,"$(LIBRARY_ROOT)/$(file)")
	rm -rf "$(MODULE_ROOT)"
	@for pair in $(SHARED_FILES); do rm -f "$(ROOT)/share/$${pair#*:}" || exit; done
	@for folder in $(OWN_FOLDERS:%="$(ROOT)/share/%"); do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

deb: all
	@scripts/packages.sh check deb
	rm -rf $(PACKAGE)/debian
	$(MAKE) install DESTDIR=$(PACKAGE)/debian/wwsim PREFIX=/usr LIBDIR=/usr/lib \
		PYTHONDIR=/usr/lib/python3/dist-packages ZSH_FOLDER=zsh/vendor-completions
	scripts/package/deb.sh $(PACKAGE) $(BUILD)
