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

# saved_rightly INPUT: end.partial.vox holds the true state of its generation.
saved_rightly() {
    wwsim "$1" -n "$(summary .generation end.partial.vox)" -o - --format vox | cmp - end.partial.vox
}

@test "Ctrl-C saves the state though it also ends the waveform's reader, and it ends a shell's loop" {
    cp "$PATTERNS/clock7.ww" .
    for _ in 1 2 3 4 5; do
        rm -f end.partial.vox started
        python - <<'END'
import os, pty, signal, time
process, terminal = pty.fork()
if not process:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp('bash', ['bash', '-c', 'for i in 1 2; do wwsim clock7.ww -n 1e12 -o end.vox --vcd >(cat >started); touch went-on; done'])
signal.alarm(60)
while not os.path.exists('started') or os.path.getsize('started') < 100000:
    time.sleep(0.01)
os.write(terminal, b'\x03')
assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == -signal.SIGINT
END
        [ ! -e went-on ]
        saved_rightly clock7.ww
    done
}

@test "a reader that has stalled does not keep SIGTERM from saving the state" {
    mkfifo stalled.vcd unread.ww
    exec 8<>stalled.vcd
    exits 143 stop_with TERM "$PATTERNS/clock7.ww" -n 1e12 -o end.vox --vcd stalled.vcd
    saved_rightly "$PATTERNS/clock7.ww"
    rm end.partial.vox
    exits 143 stop_with TERM "$PATTERNS/clock7.ww" -n 1e12 --every 9 -o end.vox -o unread.ww
    saved_rightly "$PATTERNS/clock7.ww"
}

@test "an output that fails in mid-run does not take the state with it" {
    exits 3 wwsim "$PATTERNS/clock7.ww" -n 1e12 -o end.vox --vcd /dev/full
    complains 'No space left'
    saved_rightly "$PATTERNS/clock7.ww"
    exits 3 wwsim "$PATTERNS/clock7.ww" -n 9 -o /dev/full -o end.vox
    is_equal "$(summary .generation end.vox)" 9
}

@test "after SIGKILL the waveform reaches the checkpoint" {
    for moment in 11 17 23 29 35; do
        rm -f state.vox ports.vcd
        wwsim "$PATTERNS/clock7.ww" -n 1e12 --every 5000 -o state.vox --vcd ports.vcd &
        eventually test -e state.vox
        sleep "0.0$moment"
        kill -KILL $!
        wait $! || true
        wwsim "$PATTERNS/clock7.ww" -n "$(summary .generation state.vox)" -q --vcd whole.vcd
        # The kill may have come between the waveform and the next checkpoint.
        cmp -n "$(grep -v '^#' whole.vcd | wc -c)" <(grep -v '^#' whole.vcd) <(grep -v '^#' ports.vcd)
        vcd2fst ports.vcd ports.fst
    done
    wwsim "$PATTERNS/clock7.ww" -n 7000 --every 700 -o state.vox --vcd ports.vcd
    wwsim "$PATTERNS/clock7.ww" -n 7000 --vcd whole.vcd
    # A checkpoint adds a time at which nothing changes.
    diff <(awk '/^#/ { time = $0; next } { print time, $0 }' ports.vcd) <(awk '/^#/ { time = $0; next } { print time, $0 }' whole.vcd)
}

@test "a checkpoint is on disk before it is renamed, and its folder after" {
    strace -f -e trace=fsync,rename,renameat,renameat2 -o calls wwsim "$PATTERNS/clock7.ww" -n 2 --every 1 -o state.vox
    is_equal "$(grep -oE 'fsync|rename' calls | xargs)" 'fsync rename fsync fsync rename fsync'
}

@test "the command that resumes a run gives the pulses that are left, at their times" {
    exits 143 stop_with TERM "$PATTERNS/clock6.ww" -n 1e15 --no-skip --pulse out --pulse out@1e14 -o end.vox
    complains "--no-skip --pulse out@$((10 ** 14 - $(summary .generation end.partial.vox)))"
}

@test "the partial state is never hidden, and the command that resumes it is safe to print" {
    exits 143 stop_with TERM "$PATTERNS/clock6.ww" -n 1e15 --no-skip --slices .
    folder_holds clock6.partial.vox
    local name=$'\033[31m\xff\n\'.vox'
    exits 143 stop_with TERM "$PATTERNS/clock6.ww" -n 1e15 --no-skip -o "$name" --memory 1G
    is_equal "$(LC_ALL=C grep -c $'\033' "$ERR")" 0
    complains '--memory 1G'
    eval "$(tail -1 "$ERR" | sed 's/ --no-skip//')"
    is_equal "$(summary .generation "$name")" 1000000000000000
}

@test "where the output's folder has gone, the state is saved in the current one" {
    mkdir gone
    : >"$ERR"
    wwsim "$PATTERNS/clock6.ww" -n 1e15 --no-skip -o gone/end.vox -v 2>"$ERR" &
    eventually grep -q '^wwsim: engine' "$ERR"
    rmdir gone
    kill -TERM $!
    wait $! || true
    saved_rightly "$PATTERNS/clock6.ww"
}
