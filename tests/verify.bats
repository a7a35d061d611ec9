#!/usr/bin/env bats
# --verify against faults that are planted from outside the product. They spare the small jobs with
# known answers that a kernel runs first; trust.bats has those.

load helpers

WRONG='error: wrong answer'

@test "--verify passes right answers through in silence" {
    cat "$SAMPLES"/*.out >expected
    for options in opencl:formula opencl:openmp openmp:formula formula:openmp; do
        clbatch --engine "${options%:*}" --verify="${options#*:}" "$SAMPLES"/*.in
        answered expected
    done
}

@test "a flipped result bit is printed without --verify, and never with it" {
    for job in '7 1 2|728|729' 'gemm 2 2|136890408|136890409' 'div 9 2 i8|4|5'; do
        IFS='|' read -r line right wrong <<<"$job"
        shimmed SHIM_FLIP=2 --engine opencl --verify=none <<<"$line"
        out_is "$wrong"
        shimmed SHIM_FLIP=2 --engine opencl --verify <<<"$line"
        status_is 3
        out_is "$WRONG"
        err_has "^clbatch: <stdin>:1: '$line': device [0-9]+ \(.+\) gave $wrong, .* gives $right$"
    done
}

@test "division through floats is caught, and only on the lines that it spoils" {
    printf '%s\n' 'div 9 2 i32' 'div 1073741825 1 i32' '7 1 2' >input
    for verifier in formula openmp; do
        shimmed SHIM_FROM='request.a / request.b' \
            SHIM_TO='request.a >> 30 == 1 ? (ulong)((float)request.a / request.b) : request.a / request.b' \
            --engine opencl --verify="$verifier" input
        status_is 3
        out_is 4 "$WRONG" 728
        err_has 'gave 1073741824, but the .* engine gives 1073741825'
    done
}

@test "a dot kernel that drops its tail is caught" {
    printf '%s\n' '16777216 1 2' '1000 3 5' >input
    for verifier in formula openmp; do
        shimmed SHIM_FROM='at < count; at += GROUP * LANES' SHIM_TO='at < count && count != 1000; at += GROUP * LANES' \
            --engine opencl --verify="$verifier" input
        status_is 3
        out_is 2885681152 "$WRONG"
    done
}

@test "--verify=openmp names the first wrong entry, and maps a small product" {
    fault=(SHIM_FROM='= float_entry(&block, row, col)'
        SHIM_TO='= float_entry(&block, row, col) + (row == 1 && col > 0 && block.depth == 3)')
    shimmed "${fault[@]}" --engine opencl --verify=openmp <<<'gemm 2 3'
    status_is 3
    out_is "$WRONG"
    err_has '2 wrong entries, first \[1\]\[1\]: 67 instead of 66$'
    tail -n +2 err | diff - <(printf '...\n.XX\n')
}

@test "--verify=openmp finds one wrong entry in a large product, and draws no map" {
    fault=(SHIM_FROM='if (panel.splits > 1)'
        SHIM_TO='if (panel.row + row == 300 && panel.col + j * LANES == 256) entry.s1 += 1;')
    shimmed "${fault[@]}" --engine opencl --verify=openmp --max-memory 1M <<<'gemm 400 500 60'
    status_is 3
    out_is "$WRONG"
    err_has '1 wrong entry, first \[300\]\[257\]'
    err_lines_are 1
}

@test "a host that divides wrongly is caught, whichever engine does it" {
    cp -r "$ROOT"/{main.c,utils.h,*.cl,src} .
    sed -i 's|div.a % div.b : div.a / div.b|div.a % div.b : div.a / div.b + (div.a == 9)|' src/kinds/div/reference.h
    sed -i 's|claimed = div.a / div.b|& + (div.a == 11) - (div.a == 13)|' src/kinds/div/formula.h
    gcc -std=c99 -O1 main.c -lOpenCL -fopenmp
    printf 'div %s 2 i8\n' 7 9 11 13 >input
    try ./a.out --engine openmp --verify input
    status_is 3
    out_is 3 "$WRONG" "$WRONG" "$WRONG"
    try ./a.out --engine formula input
    out_is 3 4 "$WRONG" "$WRONG"
    err_has ':3: the formula engine: an answer failed its own check'
}
