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

# survived EXPECTED
survived() {
    right_or_error "$1"
    if grep -q ^error out; then
        status_is 3
        holds "$(grep -c '^clbatch: input:[0-9]*: ' err) == $(grep -c ^error out)"
    else
        status_is 0
    fi
}

# fail_each_call ARGUMENT...: as for `shimmed`. Adds to $calls how many there were, to $spoiled how
# many runs had an error line, and to $passed_over how many gave way to openmp.
fail_each_call() {
    local n count here=$PWD runs
    runs=$(mktemp -d runs-XXX)
    shimmed SHIM_SWEEP="$runs" "$@" input
    answered expected
    count=$(counted calls)
    for ((n = 1; n <= count; n++)); do
        cd "$here/$runs/$n" || return
        # shellcheck disable=SC2034  # fail reads it
        tried="$* with call $n failing"
        status=$(<status)
        survived "$here/expected"
        grep -qx 'leaked 0' report
        spoiled=$((spoiled + (status != 0)))
        ! grep -q 'passed over' err || passed_over=$((passed_over + 1))
    done
    cd "$here" || return
    calls=$((calls + count))
}

# sweep [SETTING=VALUE]...: with no device named, so that one that fails early gives way to openmp.
# Loading a kernel is far quicker than building it, so only the calls that build are failed without
# a kernel cache.
sweep() {
    local call
    export POCL_DEVICES=basic
    calls=0 spoiled=0 passed_over=0
    shimmed "$@" --kernel-cache kernels input
    fail_each_call "$@" --kernel-cache kernels
    holds "$calls > 80"
    for call in clCreateProgramWithSource clBuildProgram clCreateKernel clGetKernelWorkGroupInfo; do
        fail_each_call "$@" SHIM_ONLY="$call"
    done
}

# bats test_tags=slow
@test "each OpenCL call fails once, on a GPU" {
    sweep SHIM_TYPE=4 CLBATCH_SHAPE=cpu
    holds "$spoiled > 30 && $passed_over > 30"
}

# bats test_tags=slow
@test "each OpenCL call runs out of resources once, and no line is lost" {
    sweep SHIM_STATUS=-5
    holds "$spoiled == 0"
}

# bats test_tags=slow
@test "each OpenCL call runs out of memory, and so do all after it" {
    sweep SHIM_STATUS=-6 SHIM_KEEP_FAILING=1
    holds "$spoiled > 50"
}

# The sweeps above fork, so their driver has no threads and leaves no command running.
# bats test_tags=slow
@test "each call that can find commands running fails once, on a driver with threads" {
    options=(--device cpu --kernel-cache kernels input)
    for call in clEnqueue{WriteBuffer,NDRangeKernel,ReadBuffer} clFlush clFinish clWaitForEvents; do
        shimmed SHIM_ONLY="$call" "${options[@]}"
        answered expected
        [[ -e report ]] || continue
        for ((n = $(counted calls); n > 0; n--)); do
            for code in -30 -5; do # an invalid value, and a want of resources
                shimmed SHIM_ONLY="$call" SHIM_FAIL="$n" SHIM_STATUS="$code" "${options[@]}"
                survived expected
                holds "$(counted leaked) == 0"
                runs=$((${runs:-0} + 1))
            done
        done
        rm report
    done
    holds "$runs > 30"
}

# bats test_tags=slow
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
            survived expected
        fi
        err_lacks 'Sanitizer|runtime error'
        grep -q 'planted a failure' err || break
    done
    holds "$n > 8"
}
