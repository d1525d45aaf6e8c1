# make install, uninstall and deb. PREFIX and DESTDIR are yours.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
PACKAGE := $(BUILD)/package
GENERATED := $(addprefix $(PACKAGE)/,man.txt bash.txt zsh.txt)

# Each is SOURCE:PLACE under share/. The manual's links lead to the pictures and the patterns.
SHARED_FILES = $(PACKAGE)/man.txt:man/man1/wwsim.1 \
	$(PACKAGE)/bash.txt:bash-completion/completions/wwsim \
	$(PACKAGE)/zsh.txt:$(ZSH_FOLDER)/_wwsim \
	$(foreach file,$(wildcard patterns/*.*),$(file):wwsim/$(file)) \
	$(foreach file,README.md $(wildcard docs/*.md docs/pictures/*),$(file):doc/wwsim/$(file))
ZSH_FOLDER ?= zsh/site-functions
OWN_FOLDERS := wwsim/patterns wwsim doc/wwsim/docs/pictures doc/wwsim/docs doc/wwsim

.PHONY: install uninstall deb

all: $(GENERATED)

$(GENERATED:.txt=): $(PACKAGE)/%: $(BUILD)/obj/scripts/package/%.o $(filter-out %/main.o,$(CLI_OBJECTS)) \
		$(BUILD)/libwwsim.a
	@mkdir -p $(@D)
	$(LINK)

$(GENERATED): %.txt: %
	$< >$@

install: all
	install -D -m 755 $(BUILD)/wwsim "$(ROOT)/bin/wwsim"
	@for pair in $(SHARED_FILES); do \
		install -D -m 644 "$${pair%%:*}" "$(ROOT)/share/$${pair#*:}" || exit; done
	ln -sfn ../../wwsim/patterns "$(ROOT)/share/doc/wwsim/patterns"

uninstall:
	rm -f "$(ROOT)/bin/wwsim" "$(ROOT)/share/doc/wwsim/patterns"
	@for pair in $(SHARED_FILES); do rm -f "$(ROOT)/share/$${pair#*:}" || exit; done
	@for folder in $(OWN_FOLDERS:%="$(ROOT)/share/%"); do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

deb: all
	@scripts/packages.sh check deb
	rm -rf $(PACKAGE)/debian
	$(MAKE) install DESTDIR=$(PACKAGE)/debian/wwsim PREFIX=/usr ZSH_FOLDER=zsh/vendor-completions
	scripts/package/deb.sh $(PACKAGE) $(BUILD)
