#!/usr/bin/env bats
# Failing each OpenCL call of a mixed run in turn, and each allocation on the host.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    only_pocl
    printf '%s\n' '1000 3 5' 'gemm 2 3 3 1 2 float32' 'div -7 2 int32 floor' \
        'gemm 130 70 90 1 2 float32' >input
    reference input >expected
}

survived() {
    right_or_error expected
    if grep -q ^error out; then
        status_is 3
        holds "$(grep -c '^clbatch: input:[0-9]*: ' err) == $(grep -c ^error out)"
    else
        status_is 0
    fi
}

# sweep [SETTING=VALUE]...: with no device named, so that one that fails early gives way to openmp.
# Leaves in $spoiled how many runs had an error line, and in $passed_over how many gave way.
sweep() {
    shimmed "$@" input
    answered expected
    calls=$(counted calls) spoiled=0 passed_over=0
    for ((n = 1; n <= calls; n++)); do
        shimmed "$@" SHIM_FAIL="$n" input
        survived
        grep -qx 'leaked 0' report
        spoiled=$((spoiled + (status != 0)))
        ! grep -q 'passed over' err || passed_over=$((passed_over + 1))
    done
    holds "$calls > 80"
}

@test "each OpenCL call fails once, on a GPU" {
    sweep SHIM_TYPE=4 CLBATCH_SHAPE=cpu
    holds "$spoiled > 30 && $passed_over > 30"
}

@test "each OpenCL call runs out of resources once, and no line is lost" {
    sweep SHIM_STATUS=-5
    holds "$spoiled == 0"
}

@test "each OpenCL call runs out of memory, and so do all after it" {
    sweep SHIM_STATUS=-6 SHIM_KEEP_FAILING=1
    holds "$spoiled > 50"
}

@test "each allocation of memory or of a thread fails once, under the sanitizers" {
    export POCL_DEVICES='pthread pthread'
    options=(--device all --verify=openmp --kernel-cache kernels input)
    try "$ROOT/build/clbatch-sanitized" "${options[@]}"
    for ((n = 1; ; n++)); do
        try env FAIL_ALLOCATION="$n" "$ROOT/build/clbatch-sanitized" "${options[@]}"
        if grep -qx 'clbatch: the host is out of memory' err; then # before any input was read
            status_is 3
            out_is
        else
            survived
        fi
        err_lacks 'Sanitizer|runtime error'
        grep -q 'planted a failure' err || break
    done
    holds "$n > 8"
}
