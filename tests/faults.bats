#!/usr/bin/env bats
# A driver or a host that fails. The sweeps are in sweeps.bats.

load helpers

@test "a failed allocation is retried with smaller buffers, at creation or at a launch" {
    only_pocl
    for type in 2 4; do # a CPU and a GPU
        for lazy in 0 1; do
            shimmed SHIM_TYPE=$type SHIM_MEMORY=3000000 SHIM_LAZY=$lazy --engine opencl <<<'gemm 2000 2000'
            answered <(echo 4070814354)
        done
    done
}

@test "when even the smallest buffers cannot be had, later lines still run" {
    shimmed SHIM_MEMORY=1000 --engine opencl <<<$'gemm 2000 2000\n7 1 2'
    status_is 3
    out_is 'error: out of memory' 728
    err_has '^clbatch: <stdin>:1: .*CL_MEM_OBJECT_ALLOCATION_FAILURE'
}

@test "--max-memory and the device's buffer limit are kept" {
    shimmed --engine opencl --max-memory 1M <<<'gemm 2000 2000'
    answered <(echo 4070814354)
    holds "$(counted peak_bytes) <= 1 << 20"

    sed -n 7p "$CASES/gemm-large.out" >expected
    shimmed SHIM_BUFFER=$((32 << 20)) --engine opencl <<<'gemm 32768 32768 8'
    answered expected
}

@test "a failed build shows its log once, and spoils only its own kind" {
    shimmed SHIM_FROM='ulong quotient' SHIM_TO='no_such_type quotient' --engine opencl \
        <<<$'div 9 2 i8\n7 1 2\nmod 9 2 i8'
    status_is 3
    out_is 'error: device' 728 'error: device'
    err_has no_such_type
    holds "$(grep -c 'The build log' err) == 1"
}

# bats test_tags=slow
@test "a device without 64-bit integers runs dot and gemm, and says why it cannot divide" {
    # With these macros, any 64-bit type in a kernel fails its build.
    shimmed SHIM_NO_INT64=1 SHIM_FROM='typedef uint uint32_t;' \
        SHIM_TO=$'#define ulong @\n#define long @\ntypedef uint uint32_t;' \
        --engine opencl <<<$'7 1 2\ndiv 9 2 i8\ngemm 2 2\ngemm 2000 2000'
    status_is 3
    out_is 728 'error: device' 136890408 4070814354
    err_has ':2: .*no 64-bit integers'
}

@test "when the driver aborts, the answers so far stand" {
    shimmed SHIM_ONLY=clBuildProgram SHIM_FAIL=2 SHIM_STATUS=abort --engine opencl \
        <<<$'7 1 2\ngemm 2 2'
    status_is 3
    out_is 728
    err_has '^clbatch: aborted while the OpenCL driver was building a kernel. The lines printed so far stand'
    err_lacks 'memory|ulimit'
}

@test "under ulimit -v it answers, or says why not" {
    only_pocl
    answered_under=()
    for limits in {60,270,400,500,700,8000}:{2,16}; do # MiB, and PoCL's threads
        try env POCL_MAX_PTHREAD_COUNT="${limits#*:}" prlimit --as=$((${limits%:*} << 20)) \
            "$CLBATCH" "$SAMPLES/mixed.in"
        if ((status == 0)); then
            out_matches "$SAMPLES/mixed.out"
            answered_under+=("$limits")
        else
            status_is 3
            err_has '^clbatch: .*(memory|device)'
            right_or_error <(head -n "$(wc -l <out)" "$SAMPLES/mixed.out")
        fi
    done
    # PoCL cannot even load in 60 MiB, so openmp answers, and 8000 MiB is ample.
    [[ ${answered_under[*]} == '60:2 60:16 '*'8000:2 8000:16' ]] || fail "only ${answered_under[*]}"
}

@test "a stack that cannot grow ends the run with a message, and the answers so far stand" {
    printf '%s\n' '7 1 2' 'gemm 2 2' >input
    try prlimit --stack=$((256 << 10)) "$CLBATCH" --engine openmp input
    answered <(printf '%s\n' 728 136890408)
    try env -i "$(command -v prlimit)" --stack=$((64 << 10)) "$CLBATCH" --engine openmp input
    status_is 3
    out_is 728
    err_has 'crashed on a bad memory access; the stack is limited'
    err_lacks 'driver'
}

@test "a crash names the limits that were in force" {
    try prlimit --fsize=$((1 << 30)) --nofile=50 env LD_PRELOAD="$ROOT/build/shim.so" \
        SHIM_ONLY=clGetDeviceIDs SHIM_FAIL=1 SHIM_STATUS=abort "$CLBATCH" "$SAMPLES/judge.in"
    status_is 3
    err_has '^clbatch: aborted while the OpenCL drivers were starting; .*ulimit -f.*ulimit -n'
    err_lacks memory
}

# bats test_tags=slow
@test "when OpenMP can start no thread, one does the work" {
    "$CLBATCH" --generate dot --count 200000 --max-size 3000 >input
    reference input >expected
    for engine in formula openmp; do
        # Each of OpenMP's threads would take a stack of 1 GiB.
        try env OMP_NUM_THREADS=4 prlimit --as=$((200 << 20)) --stack=$((1 << 30)) \
            "$CLBATCH" --engine "$engine" input
        answered expected
    done
}

# bats test_tags=slow
@test "it runs on PoCL as nobody, with no home and no PATH, from a read-only cache" {
    box=$(mktemp -d /tmp/clbatch-test-XXXXXX) # the test's own folder is closed to others
    echo "$box" >to-remove
    cp "$CLBATCH" "$box"
    clbatch --device cpu --kernel-cache "$box/kernels" "$SAMPLES/judge.in"
    mkdir -m 777 "$box/tmp"
    chmod -R a+rX "$box"
    chmod a-w "$box/kernels"
    as_nobody=()
    ((EUID != 0)) || as_nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)

    try "${as_nobody[@]}" env -i HOME=/proc/none TMPDIR="$box/tmp" "$box/clbatch" --device cpu \
        --kernel-cache "$box/kernels" <"$SAMPLES/judge.in"
    answered "$SAMPLES/judge.out"
    try "${as_nobody[@]}" env -i TMPDIR="$box/tmp" "$box/clbatch" --device cpu <"$SAMPLES/judge.in"
    answered "$SAMPLES/judge.out"
    rmdir "$box/tmp" # it left nothing there
}

@test "without --kernel-cache it leaves no files of its own" {
    mkdir place
    try env -C place HOME="$PWD/place" TMPDIR="$PWD/place" CUDA_CACHE_DISABLE=1 POCL_CACHE_DIR="$PWD/pocl" \
        "$CLBATCH" --engine opencl "$SAMPLES/judge.in"
    answered "$SAMPLES/judge.out"
    rmdir place
}

# bats test_tags=slow
@test "only a long input of cheap lines starts more than one thread, and does without if it must" {
    only_pocl
    # The shim has PoCL report a GPU. The sanitized build reports its own pthread_create.
    without_threads() {
        try env SHIM_TYPE=4 CLBATCH_SHAPE=cpu LD_PRELOAD="$ROOT/build/shim.so" FAIL_THREADS=1 \
            OMP_NUM_THREADS=4 "$ROOT/build/clbatch-sanitized" --engine opencl --verify=none "$@"
    }
    tried() {
        status_is 0
        holds "$(grep -c 'planted a failure in pthread_create' err) == $1 && $(wc -l <err) == $1"
    }
    # The scout is tried while the device opens, and for each file's first batch. Any other thread
    # is one that reads and prints.
    repeat 32767 'div 9 2 i8' >short
    without_threads short short
    out_matches <(repeat 65534 4)
    tried 3
    repeat 40000 '1000003 1 2' >costly
    without_threads costly
    out_matches <(repeat 40000 "$("$ROOT/build/example-dot" <<<'1000003 1 2')")
    tried 2
    repeat 300000 'div 9 2 i8' >long
    without_threads long
    out_matches <(repeat 300000 4)
    tried 3
}

teardown() {
    [[ ! -e to-remove ]] || { chmod -R u+w "$(<to-remove)" && rm -r "$(<to-remove)"; }
}
