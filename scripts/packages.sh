#!/bin/sh
# Usage: packages.sh check|install SET...
# Names, or installs, the Debian and Ubuntu packages that are missing. The sets are below.
set -eu

# Each line is: set, package, and how to tell that it is there: a program, a pkg-config module, a
# shared library, or for the rest dpkg's word.
table() {
    cat <<'END'
build make program make
build gcc program cc
build libc6-dev dpkg
build pkg-config program pkg-config
build libepoxy-dev module epoxy
build libegl-dev module egl
build libglfw3-dev module glfw3
build libstb-dev dpkg
build zlib1g-dev module zlib
build libdeflate-dev module libdeflate
build libspng-dev module spng
build libjansson-dev module jansson
build libpopt-dev module popt
build libutf8proc-dev module libutf8proc
build libmxml-dev dpkg
build libgif-dev dpkg
build clang program clang
build lld dpkg
build wasi-libc dpkg
build libclang-rt-dev-wasm32 dpkg
build libgles-dev module glesv2
build esbuild program esbuild
wanted berkeley-abc program berkeley-abc
gl libegl1 library libEGL.so.1
gl libopengl0 library libOpenGL.so.0
gl libgl1 library libGL.so.1
gl libgles2 library libGLESv2.so.2
gl libegl-mesa0 library libEGL_mesa.so.0
gl libglx-mesa0 library libGLX_mesa.so.0
gl libgl1-mesa-dri dpkg
test libcmocka-dev module cmocka
test bats program bats
test jq program jq
test xvfb program xvfb-run
test xauth program xauth
test xdotool program xdotool
test gtkwave program vcd2fst
test libxml2-utils program xmllint
test perl program prove
test python3-numpy dpkg
test python3-pil dpkg
test time program /usr/bin/time
test strace program strace
test procps program ps
test yosys program yosys
test iverilog program iverilog
test berkeley-abc program berkeley-abc
bench chromium program chromium
bench chromium-driver program chromedriver
bench python3-selenium dpkg
verilog yosys program yosys
verilog iverilog program iverilog
bench golly program bgolly
bench python3 program python3
bench time program /usr/bin/time
bench python3-numpy dpkg
bench yosys program yosys
bench iverilog program iverilog
bench berkeley-abc program berkeley-abc
bench verilator program verilator
bench g++ program g++
fuzz clang program clang
fuzz libclang-rt-dev dpkg
deb dpkg-dev program dpkg-shlibdeps
lint clang program clang
lint clang-format program clang-format
lint clang-tidy program clang-tidy
lint shellcheck program shellcheck
lint glslang-tools program glslangValidator
lint node-typescript program tsc
lint eslint program eslint
lint flake8 program flake8
lint mypy program mypy
lint python3-numpy dpkg
lint gcc-aarch64-linux-gnu program aarch64-linux-gnu-gcc
lint libc6-dev-arm64-cross dpkg
ci golly program bgolly
ci goxel program goxel
ci unzip program unzip
ci git program git
ci zsh program zsh
ci groff-base program groff
ci ffmpeg program ffmpeg
ci chromium program chromium
ci chromium-driver program chromedriver
ci python3-selenium dpkg
END
}

is_present() {
    case $2 in
    program) command -v "$3" ;;
    module) "${PKG_CONFIG:-pkg-config}" --exists "$3" ;;
    library) PATH=$PATH:/sbin ldconfig -p | grep -F "$3" ;;
    dpkg) ! command -v dpkg-query || dpkg-query -W -f '${Status}\n' "$1" | grep 'ok installed' ;;
    esac >/dev/null 2>&1
}

action=$1
shift
# Hard proofs need a solver, so it comes with the build tools, though the build does without it.
case "$action $* " in install*' build '*) set -- "$@" wanted ;; esac
missing=$(table | while read -r set package kind name; do
    case " $* " in
    *" $set "*) is_present "$package" "$kind" "$name" || echo " $package" ;;
    esac
done | sort -u | tr -d '\n')
[ -n "$missing" ] || exit 0

if [ "$action" = check ]; then
    echo "Missing packages:$missing" >&2
    echo "On Debian or Ubuntu: sudo apt-get install$missing" >&2
    exit 1
fi
echo "Installing:$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
