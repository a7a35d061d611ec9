#!/usr/bin/env bats
# Every engine against answers that were computed independently.

load helpers

@test "each sample gives its .out on each engine" {
    for engine in "${ENGINES[@]}"; do
        for sample in "$SAMPLES"/*.in; do
            clbatch --engine "$engine" "$sample"
            answered "${sample%.in}.out"
        done
    done
}

@test "opencl and openmp answer the dot, gemm and div cases" {
    join_cases dot gemm div
    for engine in opencl openmp; do
        clbatch --engine "$engine" input
        answered expected
    done
}

# bats test_tags=slow
@test "opencl answers the start of each judge file, and the thin and shallow large products" {
    for end in in out; do
        head -q -n 5 "$CASES"/judge-*."$end" >"some.$end"
        sed -n 7,9p "$CASES/gemm-large.$end" >>"some.$end"
    done
    clbatch --engine opencl some.in
    answered some.out
}

@test "formula answers every case" {
    for input in "$CASES"/*.in; do
        clbatch --engine formula "$input"
        out_matches "${input%.in}.out"
    done
}

@test "the engines agree with the sequential programs on seeded random jobs" {
    "$CLBATCH" --generate mixed --count 900 --seed 11 --max-size 100 >input
    "$CLBATCH" --generate dot --count 100 --seed 12 --max-size 3000000 >>input
    reference input >expected
    for engine in "${ENGINES[@]}"; do
        clbatch --engine "$engine" input
        answered expected
    done
}

@test "all int8 and uint8 operand pairs, in both roundings" {
    awk 'BEGIN {
        for (n = 0; n < 8 * 65536; n++) {
            low = n % 2 ? -128 : 0
            print (int(n / 2) % 2 ? "div" : "mod"), low + int(n / 8) % 256, low + int(n / 2048),
                (low ? "int8" : "uint8"), (int(n / 4) % 2 ? "floor" : "trunc")
        }
    }' >input
    "$ROOT/build/example-div" <input >expected
    holds "$(wc -l <expected) == 8 * 65536"
    for engine in opencl formula; do
        clbatch --engine "$engine" input
        answered expected
    done
}

@test "division by zero and overflow are answers, not errors" {
    printf '%s\n' 'div 1 0 i32' 'mod 0 0 u64' 'div -128 -1 i8' 'mod -128 -1 i8' \
        'div -9223372036854775808 -1 i64 floor' 'div -128 -1 i16' >input
    printf '%s\n' division-by-zero division-by-zero overflow 0 overflow 128 >expected
    for engine in "${ENGINES[@]}"; do
        clbatch --engine "$engine" input
        answered expected
    done
}

@test "empty sums are 0" {
    printf '%s\n' '0 5 6' 'gemm 0 0' 'gemm 0 524288 524288' 'gemm 9 0 9' 'gemm 9 9 0 uint32' >input
    repeat 5 0 >expected
    for engine in "${ENGINES[@]}"; do
        clbatch --engine "$engine" input
        answered expected
    done
}

# bats test_tags=slow
@test "batches of every size near an edge keep their order" {
    "$CLBATCH" --generate mixed --count 65537 --max-size 4 >all.in
    reference all.in >all.out
    for count in 1 1023 1024 1025 32767 32768 32769 49152 49153 65536 65537; do
        head -n "$count" all.in >input
        head -n "$count" all.out >expected
        clbatch --engine opencl input
        answered expected
    done
}

# bats test_tags=slow
@test "lines of one kind fill a work-group and a launch exactly, or by one more or less" {
    for kind in dot gemm div; do
        "$CLBATCH" --generate "$kind" --count 16385 --max-size 4 >all.in
        reference all.in >all.out
        for count in 1023 1024 1025 16383 16384 16385; do
            head -n "$count" all.out >expected
            clbatch --engine opencl < <(head -n "$count" all.in)
            answered expected
        done
    done
}

# bats test_tags=slow
@test "the sanitizers find nothing on any engine" {
    join_cases div refused
    for end in in out; do cat "$SAMPLES"/{dot,gemm,mixed}."$end" >"samples.$end"; done
    cat samples.out >>expected
    for options in "--engine opencl --verify=openmp --dump --stats --max-memory 1M" \
        "--engine opencl --verify --kernel-cache cache" "--engine openmp --verify --dump"; do
        read -ra words <<<"$options"
        try "$ROOT/build/clbatch-sanitized" "${words[@]}" input samples.in
        status_is 1
        out_matches expected
        err_lacks 'Sanitizer|runtime error'
    done
    try "$ROOT/build/clbatch-sanitized" --generate mixed
    status_is 0
    try "$ROOT/build/clbatch-sanitized" --engine formula --check "$CLBATCH" samples.in
    out_has '^wrong answer'
    err_lacks 'Sanitizer|runtime error'
}
