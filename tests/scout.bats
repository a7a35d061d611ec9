#!/usr/bin/env bats
# What is read and checked while the driver starts. With SHIM_PATIENT it takes as long as that does.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    only_pocl
    export OMP_NUM_THREADS=2 SHIM_PLATFORM='NVIDIA CUDA' # or else a GPU would have every answer verified
}

@test "the lines of several batches are checked while the driver starts, on a CPU and on a GPU" {
    repeat 60000 '7 1 2' >input
    # The first read is the self-test's. The flip hits the first line of the third batch.
    for type in 2 4; do
        shimmed SHIM_TYPE="$type" CLBATCH_SHAPE=cpu SHIM_PATIENT=1 SHIM_FLIP=4 SHIM_ONCE=1 input
        status_is 3
        out_matches <(repeat 60000 728 | sed '32769s/.*/error: wrong answer/')
    done
}

@test "lines that are read ahead keep their order, their errors and their numbers" {
    for count in 16383 16385 140000; do
        { seq -f $'div %.0f 1 i32\r' "$count" && printf 'nonsense\n%05000d\n7 1 2' 0; } >input
        { seq "$count" && printf '%s\n' 'error: syntax' 'error: line too long' 728; } >expected
        for way in {0,1}:{,--verify=none}; do
            IFS=: read -r patient option <<<"$way"
            shimmed SHIM_PATIENT="$patient" ${option:+"$option"} input input
            status_is 1
            out_matches <(cat expected expected)
            holds "$(grep -c "^clbatch: input:$((count + 2)): " err) == 2"
        done
    done
}

@test "reading ahead does not wait for the rest of a line" {
    mkfifo lines
    exec 4<>lines
    { seq -f 'div %.0f 1 i32' 3000 && printf 'div 9 '; } >&4
    LD_PRELOAD="$ROOT/build/shim.so" SHIM_PATIENT=1 "$CLBATCH" lines >out 2>err 3>&- 4>&- &
    seq 3000 >expected
    eventually cmp -s out expected
    echo '2 i8' >&4
    exec 4>&-
    wait $!
    out_matches <(seq 3000 && echo 4)
}

@test "a device that is passed over loses none of the lines that were read ahead" {
    seq -f 'div %.0f 1 i32' 50000 >input
    shimmed SHIM_PATIENT=1 SHIM_ONLY=clCreateContext SHIM_FAIL=1 input
    status_is 0
    out_matches <(seq 50000)
    err_has 'clCreateContext failed.*passed over'
}

@test "beside a GPU the scout prints batches in turn with messages, and a closed pipe still ends the run" {
    { seq -f 'div %.0f 1 i32' 40000 && echo nonsense && seq -f 'div %.0f 1 i32' 40000; } >input
    gpu=(SHIM_TYPE=4 CLBATCH_SHAPE=cpu SHIM_PATIENT=1)
    for option in '' --verify=none; do
        shimmed "${gpu[@]}" ${option:+"$option"} input
        status_is 1
        out_matches <(seq 40000 && echo 'error: syntax' && seq 40000)
    done
    env --default-signal=PIPE LD_PRELOAD="$ROOT/build/shim.so" "${gpu[@]}" "$CLBATCH" input 2>err | head -n 1 >out
    holds "${PIPESTATUS[0]} == 141"
    err_is_empty
}
