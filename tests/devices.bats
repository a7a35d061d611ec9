#!/usr/bin/env bats
# Several devices sharing the work.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    only_pocl
    export POCL_DEVICES='pthread pthread'
}

both_took_a_share() {
    for device in 0 1; do
        err_has "^  share of device $device .*: [0-9.]+%$"
        err_lacks "^  share of device $device .*: 0.0%$"
    done
}

@test "two devices print what one does, however they are named" {
    join_cases dot gemm div refused
    for devices in 0,1 cpu all; do
        clbatch --device "$devices" input
        status_is 1
        out_matches expected
    done
}

@test "two of PoCL's single-threaded devices run the same kernel at once" {
    POCL_DEVICES='basic basic' clbatch --device all "$CASES/dot.in"
    answered "$CASES/dot.out"
}

# bats test_tags=slow
@test "they share one large gemm" {
    clbatch --device all --stats < <(sed -n 2p "$CASES/gemm-large.in")
    status_is 0
    out_is "$(sed -n 2p "$CASES/gemm-large.out")"
    both_took_a_share
}

# bats test_tags=slow
@test "they share one large dot" {
    grep -n -m 1 '^4294967296 ' "$CASES/dot.in" | tr : '\n' >found
    { read -r number && read -r line; } <found
    # A device that reports few lanes is slow enough for one dot to be worth cutting.
    shimmed SHIM_VECTOR_WIDTH=4 --device all --stats <<<"$line"
    status_is 0
    out_is "$(sed -n "${number}p" "$CASES/dot.out")"
    both_took_a_share
}

@test "entries from both devices are compared with openmp" {
    clbatch --device all --verify=openmp --max-memory 1M <<<'gemm 2000 2000'
    answered <(echo 4070814354)
}

# bats test_tags=slow
@test "when one device fails, the other redoes its work" {
    join_cases gemm dot div
    for thread in main other; do
        for call in clBuildProgram clEnqueueNDRangeKernel clEnqueueReadBuffer; do
            shimmed SHIM_THREAD="$thread" SHIM_ONLY="$call" SHIM_FAIL=1 SHIM_KEEP_FAILING=1 \
                --device all input
            status_is 0
            out_matches expected
            err_has "$call failed with CL_INVALID_VALUE; the other devices take over"
            holds "$(counted leaked) == 0"
        done
    done
}

@test "when both fail, each line gets its error" {
    shimmed SHIM_ONLY=clEnqueueNDRangeKernel SHIM_FAIL=1 SHIM_KEEP_FAILING=1 \
        --device all "$SAMPLES/mixed.in"
    status_is 3
    out_matches <(repeat 8 'error: device')
}
