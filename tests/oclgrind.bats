#!/usr/bin/env bats
# The kernels under Oclgrind's race and bounds checks. It exits 0 whatever it finds, so its log is
# what counts. It runs about a million operations a second, so the jobs are small.

load helpers

# grind [SETTING=VALUE]...: answers `input` rightly.
grind() {
    needs oclgrind
    reference input >expected
    # shellcheck disable=SC2016  # the shim goes in front of what Oclgrind preloads
    try oclgrind --data-races --check-api --log log --build-options -cl-opt-disable \
        sh -c 'LD_PRELOAD="$0 $LD_PRELOAD" exec env "$@"' "$ROOT/build/shim.so" \
        "$@" "$CLBATCH" --engine opencl input
    answered expected
}

log_is_empty() {
    [[ -e log && ! -s log ]] || fail "Oclgrind found: $(head -30 log)"
}

@test "dot, div and tiny gemm are clean in the GPU and CPU shapes" {
    printf '%s\n' '1 2 3' '4500 77 4000000000' 'gemm 17 19 5 1 2 float32' 'gemm 1 3 40 1 2 uint32' \
        'div -7 2 int8 floor' 'mod 1 0 uint64 trunc' 'div -128 -1 int8 trunc' >input
    for shape in gpu cpu; do
        grind CLBATCH_SHAPE="$shape"
        log_is_empty
    done
}

@test "tiled gemm is clean in the GPU and CPU shapes" {
    echo 'gemm 100 100 17 1 2 float32' >input
    for shape in gpu cpu; do
        grind CLBATCH_SHAPE="$shape"
        log_is_empty
    done
}

@test "the tensor shape is clean" {
    echo 'gemm 100 100 17 1 2 uint32' >input
    grind CLBATCH_SHAPE=tensor
    log_is_empty
}

@test "a missing barrier shows in the log" {
    echo '300 1 2' >input
    grind CLBATCH_SHAPE=gpu SHIM_FROM='barrier(CLK_LOCAL_MEM_FENCE);' SHIM_TO=
    grep -q 'data race' log
}
