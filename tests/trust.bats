#!/usr/bin/env bats
# With no options, a faulty driver leads to the right answer or an error, and never a wrong number.

load helpers

GPU=4 ACCELERATOR=8 # CL_DEVICE_TYPE_*
TESTED='SHIM_PLATFORM=NVIDIA CUDA' # PoCL counts as tested only on a CPU

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    only_pocl
}

@test "a launch that only its event reports as failed is an error, on a CPU and on a GPU" {
    for type in 2 $GPU; do
        for job in '7 1 2' 'div 9 2 i8' 'gemm 2 2' 'gemm 200 200'; do # the first launch is the self-test
            shimmed SHIM_TYPE="$type" CLBATCH_SHAPE=cpu SHIM_DROP=2 --verify=none <<<"$job"
            status_is 3
            out_is 'error: device'
            err_has 'a queued command failed'
        done
    done
}

@test "each kernel must give known answers first, and a named device is not replaced" {
    for option in --device=0 --engine=opencl; do
        shimmed SHIM_DROP=1 SHIM_SILENT=1 "$option" "$SAMPLES/mixed.in"
        status_is 3
        out_matches <(repeat 8 'error: wrong answer')
        err_has 'got a known answer wrong'
    done
}

@test "a default device that fails is passed over for the openmp engine, with one note" {
    for fault in SHIM_SILENT=0 SHIM_SILENT=1; do
        shimmed SHIM_DROP=1 "$fault" "$SAMPLES/mixed.in"
        status_is 0
        out_matches "$SAMPLES/mixed.out"
        err_lines_are 1
        err_has 'is passed over, and the openmp engine answers'
    done
}

@test "it is passed over for the next device, if there is one" {
    shimmed POCL_DEVICES='pthread pthread' SHIM_FIRST_DEVICE=1 SHIM_TYPE=$GPU CLBATCH_SHAPE=cpu \
        SHIM_DROP=1 --engine opencl --stats "$SAMPLES/mixed.in"
    status_is 0
    out_matches "$SAMPLES/mixed.out"
    err_has '^clbatch: device 0 .*passed over'
    err_has '^device 1 .*start-up'
}

@test "passing over in the middle of a batch loses and repeats no line" {
    printf '%s\n' '7 1 2' nonsense 'div 1073741825 1 i32' 'gemm 2 2' '7 1 2' >input
    shimmed SHIM_FROM='request.a / request.b' SHIM_TO='(float)request.a / request.b' input
    status_is 1
    out_is 728 'error: syntax' 1073741825 136890408 728
    err_lines_are 2
}

@test "passing over while threads share a long input loses and repeats no line" {
    { repeat 150000 '7 1 2' && seq -f 'div %.0f 1 i32' 150000; } >input
    shimmed OMP_NUM_THREADS=8 SHIM_FROM='request.a / request.b' SHIM_TO='(float)request.a / request.b' input
    status_is 0
    out_matches <(repeat 150000 728 && seq 150000)
    err_lines_are 1
}

@test "on a tested driver every line of an ordinary file is checked, unless --verify=none" {
    for kind in dot gemm div; do
        "$CLBATCH" --generate "$kind" --count 200 --max-size 40 | grep -v uint32 >input
        reference input >expected
        for type in 2 $GPU; do # the first read is the self-test's, and the flip hits a piece's first line
            shimmed "$TESTED" SHIM_TYPE="$type" CLBATCH_SHAPE=cpu SHIM_FLIP=2 SHIM_ONCE=1 input
            status_is 3
            out_matches <(sed '1s/.*/error: wrong answer/' expected)
        done
        shimmed SHIM_FLIP=2 SHIM_ONCE=1 --verify=none input
        status_is 0
        [[ $(head -n 1 out) != "$(head -n 1 expected)" ]]
    done
}

@test "a large product is checked, on a CPU and beside a GPU" {
    echo 'gemm 2000 2000 2000' >input
    for type in 2 $GPU; do
        shimmed "$TESTED" SHIM_TYPE="$type" CLBATCH_SHAPE=cpu SHIM_FLIP=2 SHIM_ONCE=1 input
        status_is 3
        out_is 'error: wrong answer'
    done
}

# bats test_tags=slow
@test "once the time for checking is spent, a driver that starts to drop launches is still caught" {
    seq -f '%.0f 1 2' 300000 | sed -E 's/^[0-9]*([1-9])0* /\1 /' >input
    awk 'NR == FNR { answer[NR] = $0; next } { print answer[$1] }' <(seq -f '%.0f 1 2' 9 | "$ROOT/build/example-dot") input >expected
    for how in "2 2 0" "2 2 1" "$GPU 8 0" "$GPU 2 1"; do
        read -r type threads once <<<"$how"
        shimmed "$TESTED" SHIM_TYPE="$type" CLBATCH_SHAPE=cpu OMP_NUM_THREADS="$threads" SHIM_DROP=15 SHIM_SILENT=1 SHIM_ONCE="$once" input
        status_is 3
        out_has '^error: wrong answer$'
        paste expected out | awk -F '\t' '$1 != $2 && $2 != "error: wrong answer" { exit 1 }'
    done
}

@test "after one wrong answer, every answer is checked" {
    echo '7 1 2' >first
    repeat 1500000 '7 1 2' >input
    shimmed SHIM_FLIP=2 first input
    status_is 3
    [[ $(uniq out | sort -u | xargs) == '728 error: wrong answer' ]]
}

# bats test_tags=slow
@test "where a formula would take too long, the device must give its known answers again" {
    echo 'gemm 1 30000 100000' >input
    "$CLBATCH" --engine formula input >expected
    shimmed SHIM_DROP=2 SHIM_SILENT=1 input
    status_is 0
    out_matches expected
    err_has 'got a known answer wrong.*passed over'
}

@test "on an untested driver every answer is verified, unless --verify=none" {
    shimmed SHIM_DISGUISE=1 SHIM_FLIP=2 <<<'7 1 2'
    status_is 3
    out_is 'error: wrong answer'
    shimmed SHIM_DISGUISE=1 SHIM_FLIP=2 --verify=none <<<'7 1 2'
    answered <(echo 729)
    shimmed SHIM_DISGUISE=1 "$SAMPLES/mixed.in"
    answered "$SAMPLES/mixed.out"
}

@test "a device below OpenCL 1.2, or with the other byte order, is never used" {
    for pair in 'SHIM_VERSION=OpenCL 1.1 Mesa|older than' 'SHIM_BIG_ENDIAN=1|byte order'; do
        shimmed "${pair%|*}" --list-devices
        out_has "^0 .*not usable: .*${pair#*|}"
        shimmed "${pair%|*}" --device 0 "$SAMPLES/judge.in"
        status_is 3
        err_has "cannot be used: .*${pair#*|}"
        shimmed "${pair%|*}" "$SAMPLES/judge.in"
        out_matches "$SAMPLES/judge.out"
        holds "$(counted launches) == 0"
    done
}

@test "emulators and software renderers come last, whatever they claim to be" {
    export POCL_DEVICES='pthread pthread'
    for pair in "$GPU|llvmpipe (LLVM 15)" "$ACCELERATOR|Intel(R) FPGA Emulation Device"; do
        fake=(SHIM_FIRST_DEVICE=1 SHIM_TYPE="${pair%|*}" SHIM_NAME="${pair#*|}")
        shimmed "${fake[@]}" --list-devices
        out_has '^1 .*(llvmpipe|Emulation)'
        shimmed "${fake[@]}" --stats "$SAMPLES/judge.in"
        out_matches "$SAMPLES/judge.out"
        err_has '^device 0 '
    done
}

@test "indices do not depend on the order in which the loader finds the platforms" {
    needs oclgrind
    echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >vendors/second.icd
    for reverse in 0 1; do
        shimmed SHIM_DISGUISE=1 SHIM_NAME=chip SHIM_REVERSE="$reverse" --list-devices
        out_has '^0 .*Vendor O'
        out_has '^1 .*Vendor P'
    done
}

@test "the environment is not changed once a driver has loaded" {
    shimmed HOME=/proc/none XDG_CACHE_HOME= SHIM_DROP=1 "$SAMPLES/judge.in"
    out_matches "$SAMPLES/judge.out"
    holds "$(counted late_settings) == 0"
}

# bats test_tags=slow
@test "the known answers reach both ways in which the tiled kernel multiplies, and in which it signs" {
    quick_builds
    for statement in 'multiply_panels(sum,' 'multiply_generating(sum,' \
        'atomic_add(&results[again.series.part], sign_tile' 'signature += sign_entries(&panel, row,'; do
        shimmed SHIM_TYPE=$GPU SHIM_GROUP=1 SHIM_FROM="$statement" SHIM_TO="while (0) $statement" \
            --engine opencl <<<'gemm 256 256'
        status_is 3
        err_has 'got a known answer wrong'
    done
}
