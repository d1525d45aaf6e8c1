#!/usr/bin/env bats
# Long runs that are stopped.
load ../support/cli

# stop_with SIGNAL ARGUMENT...: signals wwsim once it has said that its engine is running.
stop_with() {
    : >"$ERR"
    env --default-signal=INT wwsim "${@:2}" -v &
    eventually grep -q '^wwsim: engine' "$ERR"
    kill "-$1" $!
    wait $!
}

@test "SIGINT and SIGTERM save the generation reached, on every engine" {
    soup start.npy 8 30 30
    for engine in $ENGINES; do
        for signal in INT:130 TERM:143; do
            rm -f out.partial.vox
            exits "${signal#*:}" stop_with "${signal%:*}" start.npy -n 1e15 --no-skip --engine "$engine" -o out.vox
            complains "wwsim out.partial.vox --until 1000000000000000 -o out.vox --engine $engine --no-skip"
            wwsim start.npy -n "$(summary .generation out.partial.vox)" -o - --format vox | cmp - out.partial.vox
            folder_holds out.partial.vox start.npy
        done
    done
}

@test "another run's partial state is set aside, and a resumed one is replaced" {
    echo earlier >out.partial.vox
    exits 143 stop_with TERM "$PATTERNS/clock6.ww" -n 1e15 --no-skip -o out.vox
    complains 'the earlier out.partial.vox is now out.partial-2.vox'
    exits 143 stop_with TERM out.partial.vox --until 1e15 --no-skip -o out.vox
    is_equal "$(cat out.partial-2.vox)" earlier
    folder_holds out.partial-2.vox out.partial.vox
}

@test "the printed command finishes the run" {
    exits 143 stop_with TERM "$PATTERNS/rover.vox" -n 1e15 --no-skip -o "it's done.vox" --slices 'my slices'
    eval "$(tail -1 "$ERR" | sed 's/ --no-skip//')"
    wwsim "$PATTERNS/rover.vox" -n 1e15 -o whole.vox
    cmp whole.vox "it's done.vox"
    wwsim diff whole.vox 'my slices'
}

@test "SIGKILL at any moment leaves a checkpoint that resumes to the same cells" {
    soup start.npy 20 60 60
    for moment in $(seq 10 39); do
        rm -f state.vox
        wwsim start.npy -n 1e9 --no-skip --every 3 -o state.vox &
        eventually test -e state.vox
        sleep "0.0$moment"
        kill -KILL $!
        wait $! || true
        last=$(($(summary .generation state.vox) + 10))
        wwsim state.vox --until $last -q -o resumed.vox
        wwsim start.npy -n $last -q -o whole.vox
        cmp resumed.vox whole.vox
    done
}

@test "a terminal gets a progress bar with the rate and the time left" {
    python -c "
import os, pty, re, signal
process, terminal = pty.fork()
if not process:
    os.execvp('wwsim', ['wwsim', '$PATTERNS/clock6.ww', '-n', '1e15', '--no-skip'])
signal.alarm(60)
shown = b''
while b'left' not in shown:
    shown += os.read(terminal, 999)
os.kill(process, signal.SIGKILL)
assert re.search(rb'0%  gen \d+  [\d.]+[kMG]?/s  .* left', shown), shown"
}
