#!/usr/bin/env bats
# Installs a copy of the tracked files, deletes the copy, and uses what is left.
load ../support/cli

# The build's objects go with them, and need not be compiled again.
copy_tree() {
    mkdir -p "$1/build/obj"
    git -C "$ROOT" ls-files -z | env -C "$ROOT" xargs -0 cp -a --parents -t "$1"
    cp -a "$BUILD"/{page,*.c} "$1/build"
    cp -a "$BUILD"/obj/{src,*.o} "$1/build/obj"
}

setup_file() {
    INSTALLED=$(mktemp -d)
    export INSTALLED
    copy_tree "$INSTALLED/copy"
    unset MAKEFLAGS MAKELEVEL BUILD
    make -C "$INSTALLED/copy" -sj"$(nproc)" install PREFIX="$INSTALLED/my prefix"
    DPKG_DEB_COMPRESSOR_LEVEL=0 make -C "$INSTALLED/copy" -s deb
    for target in install uninstall; do
        make -C "$INSTALLED/copy" -s $target DESTDIR="$INSTALLED/staged"
        find "$INSTALLED/staged" -ipath '*staged*wwsim*' >"$INSTALLED/after-$target"
    done
    mv "$INSTALLED"/copy/build/*.deb "$INSTALLED/wwsim.deb"
    rm -rf "$INSTALLED/copy"
}

teardown_file() { rm -rf "$INSTALLED"; }

runs_the_main_job() {
    "$1/bin/wwsim" "$1/share/wwsim/patterns/crossing.vox" --steps 1000 -o out.vox --slices out/ --engine compute
    wwsim "$PATTERNS/crossing.vox" --steps 1000 -o - | wwsim diff - out
    "$1/bin/wwsim" test "$1/share/wwsim/patterns"
}

proves_and_writes_a_page() {
    local examples=$1/share/wwsim/patterns
    exits 0 "$1/bin/wwsim" prove "$examples/multiplier.vox" "$examples/compact-multiplier.v"
    prints equals
    "$1/bin/wwsim" render "$examples/adder4.vox" -o installed.html
    wwsim render "$examples/adder4.vox" -o here.html
    # The browser's tests have used such a page.
    cmp installed.html here.html
}

# Each command and long option that --help lists.
options_of_commands() {
    for command in $(wwsim --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\).*/\1/p'); do
        wwsim "$command" --help | sed -n "s/^ \{2,6\}\(-., \)\?\(--[a-z-]*\).*/$command \2/p"
    done
}

# offers WORD...: what bash would offer for the last word.
offers() (
    # shellcheck source=/dev/null
    . "$INSTALLED/my prefix/share/bash-completion/completions/wwsim"
    COMP_WORDS=(wwsim "$@") COMP_CWORD=$#
    _wwsim || true
    echo "${COMPREPLY[*]}"
)

@test "an installed prefix runs the main job, a proof and a page" {
    runs_the_main_job "$INSTALLED/my prefix"
    proves_and_writes_a_page "$INSTALLED/my prefix"
}

# The manual's examples, with nothing but what is under this prefix.
serves_c_and_python() {
    ln -s "$1" prefix
    cp prefix/share/wwsim/patterns/{xor.ww,adder4.vox} .
    PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig LD_LIBRARY_PATH=$PWD/prefix/lib PATH=$PWD/prefix/bin:$PATH \
        PYTHONPATH=$PWD/prefix/lib/python3/dist-packages \
        exits 0 /usr/bin/python3 -B "$ROOT/tests/support/manual.py" prefix/share/doc/wwsim/docs/library.md
    prints '27 gates; the smallest has 15 cells'
}

@test "an installed prefix builds a C program through pkg-config, and has the Python module" {
    serves_c_and_python "$INSTALLED/my prefix"
}

@test "so does the unpacked package" {
    dpkg-deb -x "$INSTALLED/wwsim.deb" root
    serves_c_and_python root/usr
}

@test "the library exports what its header declares and no more, and needs no GL" {
    cd "$INSTALLED/my prefix"
    is_equal "$(nm -D --defined-only lib/libwwsim.so | sed -n 's/.* [^A] \([^@]*\).*/\1/p' | sort)" \
        "$(grep -oE 'wwsim_[a-z_]+\(' include/wwsim.h | tr -d '(' | sort)"
    exits 0 readelf -dW --dyn-syms lib/libwwsim.so
    prints 'soname: [libwwsim.so.0]'
    cp "$OUT" "$SCRATCH/symbols"
    exits 1 grep -E 'epoxy|glfw| (sigaction|signal|exit|stderr|stdout)@' "$SCRATCH/symbols"
}

@test "the unpacked package runs the main job, a proof and a page, and names what it needs" {
    dpkg-deb -x "$INSTALLED/wwsim.deb" root
    runs_the_main_job root/usr
    proves_and_writes_a_page root/usr
    exits 1 grep -F "$ROOT/" root/usr/bin/wwsim root/usr/lib/libwwsim.so.0 # where they were compiled
    exits 0 dpkg-deb -f "$INSTALLED/wwsim.deb" Depends Recommends Version
    for package in libepoxy0 libglfw3 libspng0 libegl1 yosys; do prints $package; done
    prints "Version: $(wwsim --version | cut -d' ' -f2)"
}

@test "uninstall removes what install put under DESTDIR" {
    contains "$INSTALLED/after-install" staged/usr/local/bin/wwsim
    is_equal "$(cat "$INSTALLED/after-uninstall")" ''
}

@test "the man page formats cleanly and has every option" {
    succeeds_silently groff -man -ww -Tascii -P-cbou "$INSTALLED/my prefix/share/man/man1/wwsim.1"
    options_of_commands >options.txt
    contains options.txt 'render --orbit'
    while read -r _ option; do prints "$option"; done <options.txt
}

@test "bash completes commands, every option, values and files" {
    touch circuit.vox
    is_equal "$(offers ren), $(offers ci), $(offers test --engine a), $(offers circuit.vox --axis = '')" \
        'render, circuit.vox, auto all, x y z'
    while read -r command option; do
        offers "$command" -- | grep -qw -- "$option"
    done < <(options_of_commands)
}

@test "zsh completes commands, options and values" {
    python -c "
import os, pty, signal
process, terminal = pty.fork()
if not process:
    os.execvpe('zsh', ['zsh', '-f'], {**os.environ, 'TERM': 'dumb'})
signal.alarm(60)
os.write(terminal, b'''fpath=('$INSTALLED/my prefix/share/zsh/site-functions' \$fpath)
autoload compinit; compinit -uD; wwsim() { echo \$@ >>typed }
wwsim ren\t--orb\t9 --engine gr\t
wwsim a.vox --neig\t1\t
exit
''')
try:
    while os.read(terminal, 999):
        pass
except OSError:
    pass"
    is_equal "$(cat typed)" $'render --orbit=9 --engine graph\na.vox --neighborhood=18'
}

@test "the module goes where the system's Python looks, though another is first on the path" {
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'exit 1' >bin/python3
    chmod +x bin/python3
    folder=$(PATH=$PWD/bin:/bin "$ROOT/scripts/package/python-folder.sh" /usr/local)
    python -c "import site; assert '$folder' in site.getsitepackages()"
}
