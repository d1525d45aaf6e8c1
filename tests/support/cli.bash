# What the tests of the real binary share. Each test runs in an empty folder of its own.
# shellcheck disable=SC2034 # the tests use these

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
PATTERNS=$ROOT/patterns
ENGINES=$(sed -n 's/^ *ROW(\([a-z]*\)).*/\1/p' "$ROOT/src/engines/table.h" | xargs)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD:$PATH

setup() {
    # Bats notes its place before each command. In helpers that would cost more than most tests do.
    set +o functrace
    SCRATCH=$(mktemp -d)
    OUT=$SCRATCH/out
    ERR=$SCRATCH/err
    mkdir "$SCRATCH/work"
    cd "$SCRATCH/work" || return
}

teardown() {
    [ -z "$(jobs -p)" ] || pkill -KILL -P $$ -x wwsim || true
    chmod -R u+w "$SCRATCH"
    rm -rf "$SCRATCH"
}

# Debian's own, which has NumPy and Pillow.
python() {
    PYTHONPATH=$ROOT/tests/support /usr/bin/python3 -B "$@"
}

# exits CODE COMMAND...: keeps its output in $OUT and $ERR.
exits() {
    local code=0
    "${@:2}" >"$OUT" 2>"$ERR" || code=$?
    [ "$code" = "$1" ] || {
        echo "exit $code, not $1: ${*:2}" && cat "$OUT" "$ERR" && false
    }
}

contains() {
    grep -qF -- "$2" "$1" || { echo "'$2' is not in:" && cat "$1" && false; }
}

prints() { contains "$OUT" "$1"; }
complains() { contains "$ERR" "$1"; }

is_equal() {
    [ "$1" = "$2" ] || { printf 'actual:\n%s\nexpected:\n%s\n' "$1" "$2" && false; }
}

# refuses CODE FRAGMENT COMMAND...: one line on standard error, and nothing on standard output.
refuses() {
    exits "$1" "${@:3}" && complains "$2" && is_equal "$(wc -l <"$ERR") $(cat "$OUT")" '1 '
}

succeeds_silently() {
    exits 0 "$@" && is_equal "$(cat "$ERR")" ''
}

# Hidden files included, so that a temporary one shows.
folder_holds() {
    is_equal "$(find . -mindepth 1 ! -type d -printf '%P\n' | LC_ALL=C sort | xargs -r)" "$*"
}

# summary FILTER ARGUMENT...
summary() {
    wwsim "${@:2}" --json | jq -cr "$1"
}

counts() {
    summary '[.heads, .tails, .conductors]' "$@"
}

# draw FILE LINE...
draw() {
    printf '%s\n' 'wwsim 1' "${@:2}" >"$1"
}

# soup FILE Z Y X: a seeded random grid.
soup() {
    python -c "import grids; grids.numpy.save('$1', grids.soup($2, $3, $4))"
}

# Waits for a condition, not for a time.
eventually() {
    local deadline=$((SECONDS + 90))
    while ((SECONDS < deadline)); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.025
    done
    echo "this never came true: $*" && false
}

# Starts an X server for the tests of one file.
start_display() {
    local number
    number=$(mktemp)
    Xvfb -displayfd 4 -screen 0 800x600x24 -nolisten tcp -noreset 4>"$number" 3>&- >/dev/null 2>&1 &
    export DISPLAY_PROCESS=$!
    eventually test -s "$number"
    DISPLAY=:$(cat "$number")
    export DISPLAY
    rm "$number"
}

stop_display() {
    kill "$DISPLAY_PROCESS"
}
