#!/usr/bin/env bats
# The command line, and the choice of device and engine.

load helpers

@test "--help and the man page name the same options" {
    clbatch --help
    status_is 0
    err_is_empty
    options() { grep -oE -- '--[a-z][a-z-]+' | sort -u; }
    diff <(options <out) <(sed 's/\\-/-/g' "$ROOT/docs/clbatch.1" | options)
}

@test "--version prints one line" {
    clbatch --version
    status_is 0
    out_has '^clbatch [0-9]+\.[0-9]+\.[0-9]+$'
}

@test "bad options and options that cannot apply together are usage errors" {
    while IFS='|' read -r options message; do
        read -ra words <<<"$options"
        clbatch "${words[@]}" </dev/null
        status_is 2
        out_is
        err_has "^clbatch: .*$message"
    done <<'END'
--frobnicate|unrecognized
--engine|requires an argument
--engine cuda|opencl, openmp or formula
--verify=opencl|formula or openmp
--device 0,|indices
--device -1|indices
--max-memory 1023K|at least 1M
--max-memory 1T|suffixes
--max-memory 99999999999G|size
--engine openmp --device 0|needs the opencl engine
--engine formula --kernel-cache x|needs the opencl engine
--engine formula --dump|never forms P
--engine formula --verify|cannot verify itself
--engine openmp --verify=openmp|cannot verify itself
--count 5|needs --generate
--generate sum|dot, gemm, div or mixed
--generate dot --count -1|whole number
--generate dot --stats|cannot be used with --generate
--generate dot file|reads no FILE
--generate dot --min-size 9 --max-size 8|above --max-size
--generate gemm --min-size 200000|2\^50
--check -|must be a FILE
--test-device=quick|full
--judge|needs a PATH
--judge --engine openmp x|cannot be used with --judge
--judge --device 0,1 x|one --device
--judge --time-limit 0 x|seconds above 0
--judge --time-limit nan x|seconds above 0
--judge --pretend-gpus 0 x|from 1 to 64
--judge --csv a.c b.c|file to write
--isolate|needs --judge
--judge --isolate=no x|none, or no value
--judge --assignment dot --make x y|add --tests
--template mixed|dot, gemm or div
END
}

@test "--list-devices gives one line a device, and --device takes its index" {
    only_pocl
    export POCL_DEVICES='pthread basic'
    clbatch --list-devices
    status_is 0
    holds "$(wc -l <out) == 2"
    out_has '^0 cpu '
    out_has '^1 cpu '
    clbatch --device 1 --stats "$SAMPLES/div-reported.in"
    out_matches "$SAMPLES/div-reported.out"
    err_has '^device 1 '
    err_lacks '^device 0 '
}

@test "a missing device ends the run before any input is read" {
    only_pocl
    for device in gpu 1 0,7 99999999999; do
        {
            clbatch --device "$device"
            cat >unread
        } <"$SAMPLES/judge.in"
        status_is 3
        out_is
        err_has 'no such OpenCL device'
        cmp unread "$SAMPLES/judge.in"
    done
}

@test "with no platform the openmp engine answers the samples, after one note" {
    no_platform
    cat "$SAMPLES"/*.out >expected
    clbatch "$SAMPLES"/*.in
    status_is 0
    out_matches expected
    err_lines_are 1
    err_has 'openmp engine answers.*pocl-opencl-icd'
}

@test "an engine or a device that was named is never replaced" {
    no_platform
    for option in --engine=opencl --device=all --device=cpu; do
        clbatch "$option" "$SAMPLES/judge.in"
        status_is 3
        out_is
    done
}

@test "the host engines make no OpenCL call" {
    for engine in openmp formula; do
        shimmed SHIM_FAIL=1 SHIM_STATUS=abort --engine "$engine" "$SAMPLES/mixed.in"
        answered "$SAMPLES/mixed.out"
    done
}

@test "the highest exit status wins" {
    echo nonsense >input
    clbatch --engine formula input missing
    status_is 2
    shimmed SHIM_FLIP=2 --engine opencl --verify input missing "$SAMPLES/judge.in"
    status_is 3
}

@test "--stats gives the device, its start-up, and a rate for each kind and engine" {
    clbatch --engine opencl --verify=openmp --stats "$SAMPLES/mixed.in"
    status_is 0
    out_matches "$SAMPLES/mixed.out"
    err_has '^device [0-9]+ \(.+\): start-up [0-9.]+ s$'
    for engine in opencl openmp; do
        err_has "^$engine dot: 2 lines, [0-9.]+ s, [0-9.]+ .*elements/s$"
        err_has "^$engine gemm: 3 lines, [0-9.]+ s, [0-9.]+ .?FLOP/s$"
        err_has "^$engine div: 3 lines, [0-9.]+ s, [0-9.]+ .*lines/s$"
    done
    clbatch --engine formula --stats "$SAMPLES/mixed.in"
    err_has '^formula gemm: .*lines/s$'
    err_lacks 'elements|FLOP'
}

@test "--dump shows A, B and P of small products only" {
    printf '%s\n' 'A 2 3' '1 5 5' '5 5 4' 'B 3 3' '1 5 5' '5 5 3' '5 4 5' \
        'P 2 3' '51 50 45' '50 66 60' >dump
    printf '%s\n' 'gemm 65 2 2' 'gemm 2 3' '7 1 2' 'gemm 2 2 65' >input
    for engine in opencl openmp; do
        clbatch --engine "$engine" --dump input
        status_is 0
        out_has '^3339568704$'
        diff dump err
    done
}
