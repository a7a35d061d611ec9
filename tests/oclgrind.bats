#!/usr/bin/env bats
# The kernels under Oclgrind's race and bounds checks. It exits 0 whatever it finds, so its log is
# what counts. It runs about a million operations a second, so the jobs are small.

load helpers

# shellcheck disable=SC2034  # helpers.bash reads it
PATIENCE=1200 # seconds, since Oclgrind is that slow

# grind [SETTING=VALUE]...: runs `input` in the least memory.
grind() {
    needs oclgrind
    # shellcheck disable=SC2016  # the shim goes in front of what Oclgrind preloads
    try oclgrind --data-races --check-api --log log --build-options -cl-opt-disable \
        sh -c 'LD_PRELOAD="$0 $LD_PRELOAD" exec env "$@"' "$ROOT/build/shim.so" \
        SHIM_REPORT=report "$@" "$CLBATCH" --engine opencl --max-memory 1M input
}

# grind_self_tests JOB [SETTING=VALUE]...: a job that matmul.cl gets would take minutes. But the known
# answers that come first reach all of that program in three launches, so the job's are dropped.
grind_self_tests() {
    echo "$1" >input
    grind SHIM_DROP=4 "${@:2}"
    out_is 'error: device'
    err_has 'a queued command failed'
    holds "$(counted launches) > 3"
}

log_is_empty() {
    [[ -e log && ! -s log ]] || fail "Oclgrind found: $(head -30 log)"
}

@test "dot, div and fused gemm are clean in the CPU shape, the GPU shape, and with one work-item" {
    printf '%s\n' '1 2 3' '4500 77 4000000000' 'gemm 17 19 5 1 2 float32' 'gemm 1 3 1100 1 2 uint32' \
        'gemm 70 5 40 1 2 uint32' 'gemm 1 14 260 1 2 float32' \
        'div -7 2 int8 floor' 'mod 1 0 uint64 trunc' 'div -128 -1 int8 trunc' >input
    for setting in CLBATCH_SHAPE=cpu SHIM_GROUP=256 SHIM_GROUP=1; do
        grind CLBATCH_SHAPE=gpu "$setting"
        answered <(reference input)
        log_is_empty
    done
}

# bats test_tags=slow
@test "tiled gemm is clean, down to one work-item" {
    for group in 256 1; do
        grind_self_tests 'gemm 256 256' CLBATCH_SHAPE=gpu SHIM_GROUP=$group
        log_is_empty
        counted options | grep -Eq "GROUP=$group .*STEP=(8|16) "
    done
}

# bats test_tags=slow
@test "the tensor shape is clean" {
    grind_self_tests 'gemm 256 256 uint32' CLBATCH_SHAPE=tensor
    log_is_empty
    counted options | grep -q STYLE=2
}

@test "a missing barrier shows in the log" {
    echo '300 1 2' >input
    grind CLBATCH_SHAPE=gpu SHIM_FROM='barrier(CLK_LOCAL_MEM_FENCE);' SHIM_TO=
    answered <(reference input)
    grep -q 'data race' log
}

# bats test_tags=slow
@test "the starter and the fused kernel for tensor cores are clean" {
    printf '%s\n' 'gemm 33 19 35 1 2 float32' 'gemm 1 3 1100 1 2 uint32' >input
    grind SHIM_TYPE=4 SHIM_NVIDIA=7 CUDA_CACHE_DISABLE=1
    answered <(reference input)
    log_is_empty
    holds "$(counted options | grep -c 'LANES=1 .*TILE_COLS=128 ') == 2"
    echo 'gemm 40 49 33 1 2 uint32' >input
    grind CLBATCH_SHAPE=tensor
    answered <(reference input)
    log_is_empty
    counted options | grep -q 'STYLE=2 .*GROUP=32 '
}
