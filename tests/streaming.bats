#!/usr/bin/env bats
# When answers appear, and how a run ends early.

# shellcheck disable=SC2030,SC2031  # a test and its teardown share one subshell

load helpers

ENDLESS='gemm 524288 524288 4096' # the largest job: half a minute even on a GPU

# start ARGUMENT...: clbatch in the background, as $pid. The shell would have it ignore SIGINT and
# SIGQUIT there; $signals is env's option for what it inherits instead.
start() {
    rm -f out
    ulimit -c 0
    env "${signals:---default-signal}" "$CLBATCH" "$@" >out 2>err 3>&- &
    pid=$!
}

# stop SIGNAL
stop() {
    kill -s "$1" "$pid"
    status=0
    wait "$pid" || status=$?
    status_is $((128 + $(kill -l "$1")))
}

teardown() {
    [[ -z ${pid:-} ]] || { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true
}

@test "a grader may wait for each answer before it sends the next line" {
    mkfifo lines answers
    for options in '--engine opencl' '--engine opencl --verify' '--engine openmp' '--engine formula'; do
        read -ra words <<<"$options"
        "$CLBATCH" "${words[@]}" <lines >answers 2>err 3>&- &
        pid=$!
        exec 8>lines 9<answers
        for pair in '7 1 2\n|728' 'gemm 2 2\r|136890408' 'x\r\n|error: syntax' \
            'div 9 2 i8\n7 1|4' ' 2\n|728'; do
            printf %b "${pair%|*}" >&8
            read -r -t "$PATIENCE" answer <&9
            [[ $answer == "${pair#*|}" ]] || fail "$pair: got $answer"
        done
        exec 8>&- 9<&-
        status=0
        wait "$pid" || status=$?
        status_is 1
    done
}

@test "after a flood of lines, which several threads share, a grader still gets each answer at once" {
    mkfifo lines
    exec 8<>lines
    OMP_NUM_THREADS=8 start --engine formula lines
    seq -f 'div %.0f 1 i32' 300000 >&8
    for next in $(seq 300001 300010); do
        echo "div $next 1 i32" >&8
        eventually grep -qx "$next" out
    done
    holds "$(awk '/^Threads:/ { print $2 }' "/proc/$pid/status") > 1" # the formula engine starts none for div
    stop TERM
    out_matches <(seq 300010)
}

@test "threads that share a long input keep its answers, errors and messages in order" {
    # Some batches hold nothing but comments, and most hold no error.
    awk 'BEGIN {
        for (n = 1; n <= 400000; n++) {
            if (n > 200000 && n < 240000) { print "#"; continue }
            print (n % 50021 ? "div " n " 1 i32" : "x")
            print (n % 50021 ? n : "error: syntax") >"expected"
            if (n % 50021 == 0) print n >"refused"
        }
    }' >input
    for options in 2:formula 8:opencl; do
        try env OMP_NUM_THREADS="${options%:*}" "$CLBATCH" --engine "${options#*:}" input input
        status_is 1
        out_matches <(cat expected expected)
        cut -d: -f3 err | diff - <(cat refused refused)
    done
}

# bats test_tags=slow
@test "an answer does not wait for a long job, and a signal ends that job, on each engine" {
    { echo '7 1 2' && echo 'gemm 2 2' && repeat 1000 "$ENDLESS"; } >input
    for engine in "${ENGINES[@]}"; do
        for signal in INT TERM; do
            start --engine "$engine" input
            eventually grep -qs 136890408 out
            sleep 0.3
            stop "$signal"
            head -n 2 out | diff - <(printf '728\n136890408\n')
            err_is_empty
        done
    done
}

@test "a signal leaves only whole lines in a file, and in a pipe that is full" {
    mkfifo lines full
    for target in file full; do
        yes 'div 1234567890123 1 i64' >lines 2>/dev/null 3>&- &
        "$CLBATCH" --engine formula lines >"$target" 2>err 3>&- &
        pid=$!
        exec 9<>"$target"
        read -r -t "$PATIENCE" _ <&9 || eventually test -s file
        exec 8<"$target" 9<&-
        stop TERM
        uniq <&8 >out
        out_is 1234567890123
    done
}

@test "SIGTERM leaves only whole lines on a raw terminal that is read slowly" {
    needs python3
    repeat 100000 'div 1234567890123 1 i64' >input
    try python3 "$ROOT/tests/slow_terminal.py" "$CLBATCH" --engine formula input
    status_is 143
    [[ $(uniq out) == 1234567890123 && -z $(tail -c 1 out) ]]
}

@test "once a driver has loaded, every signal still ends the run, and the temporary folder goes" {
    only_pocl
    mkdir tmp
    unset POCL_CACHE_DIR XDG_CACHE_HOME
    "$CLBATCH" --kernel-cache kernels <<<'7 1 2'
    mkfifo lines
    exec 8<>lines
    for signal in TERM HUP QUIT XCPU USR1 USR2 ALRM SEGV ABRT FPE XFSZ; do
        echo '7 1 2' >&8
        HOME=/proc/none TMPDIR=$PWD/tmp start --engine opencl --kernel-cache kernels lines
        eventually test -s out
        [[ -n $(find tmp -type f) ]]
        stop "$signal"
        err_is_empty
        [[ -z $(ls tmp) ]]
    done
}

@test "a signal that was inherited as ignored stays ignored" {
    mkfifo lines
    exec 8<>lines
    signals=--ignore-signal=INT,HUP start --engine opencl lines
    echo '7 1 2' >&8
    eventually test -s out
    kill -s INT "$pid"
    kill -s HUP "$pid"
    echo 'gemm 2 2' >&8
    eventually grep -q 136890408 out
    stop TERM
}

# bats test_tags=slow
@test "cheap lines do not make the pieces of costly ones so large that answers are held back" {
    # In one piece, the costly lines would all be printed at once.
    { repeat 3000 'gemm 64 64' && repeat 30000 'gemm 1 1 524288'; } >input
    OMP_NUM_THREADS=1 start --engine openmp input
    has_lines() { (($(wc -l <out) > $1)); }
    eventually has_lines 3400
    stop TERM
    holds "$(wc -l <out) < 6000"
}

@test "a closed pipe ends the run by SIGPIPE, with no message" {
    repeat 300000 '7 1 2' >input
    for engine in "${ENGINES[@]}"; do
        "$CLBATCH" --engine "$engine" input 2>err | head -n 1 >out
        holds "${PIPESTATUS[0]} == 128 + $(kill -l PIPE)"
        out_is 728
        err_is_empty
    done
}

@test "a full disk or a closed stdout is status 3, with a message" {
    for engine in "${ENGINES[@]}"; do
        try sh -c 'exec "$@" >/dev/full' - "$CLBATCH" --engine "$engine" "$SAMPLES/judge.in"
        status_is 3
        err_has 'cannot write the output: No space left'
    done
    try sh -c 'exec "$@" >&-' - "$CLBATCH" --engine opencl "$SAMPLES/judge.in"
    status_is 3
    err_has 'cannot write the output'
}

@test "a long job shows progress and time left on a terminal" {
    needs script bsdutils
    echo 'gemm 16384 16384 524288' >input
    script -qfc "exec '$CLBATCH' --engine openmp input" screen >/dev/null </dev/null 3>&- &
    pid=$!
    eventually grep -Eqs 'line 1: [0-9]+%, [0-9]+:[0-9]{2} left' screen
}

@test "waiting lines share compiles, buffers and launches, however they are interleaved" {
    "$CLBATCH" --generate mixed --count 30000 --max-size 8 >input
    shimmed --engine opencl input
    status_is 0
    holds "$(counted compiles) == 4" # dot, div, and gemm in each type
    holds "$(counted buffers) < 20"
    holds "$(counted launches) < 300"
}

@test "a kernel is compiled only when a job needs it" {
    shimmed --engine opencl "$SAMPLES/judge.in"
    answered "$SAMPLES/judge.out"
    holds "$(counted compiles) == 1"
}

@test "memory does not grow with the number of lines" {
    repeat 20000000 '1 1 2' | "${IN_64_MIB[@]}" --engine openmp | wc -l >out
    out_is 20000000
}
