#!/usr/bin/env bats
# --verify against faults that are planted from outside the product.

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
        shimmed SHIM_FLIP=1 --engine opencl <<<"$line"
        out_is "$wrong"
        shimmed SHIM_FLIP=1 --engine opencl --verify <<<"$line"
        status_is 3
        out_is "$WRONG"
        err_has "^clbatch: <stdin>:1: '$line': device [0-9]+ \(.+\) gave $wrong, .* gives $right$"
    done
}

@test "division through floats is caught, and only on the lines that it spoils" {
    printf '%s\n' 'div 9 2 i32' 'div 1073741825 1 i32' '7 1 2' >input
    for verifier in formula openmp; do
        shimmed SHIM_FROM='request.a / request.b' SHIM_TO='(float)request.a / request.b' \
            --engine opencl --verify="$verifier" input
        status_is 3
        out_is 4 "$WRONG" 728
        err_has 'gave 1073741824, but the .* engine gives 1073741825'
    done
}

@test "a dot kernel that drops its tail is caught" {
    printf '%s\n' '16777216 1 2' '1000 3 5' >input
    for verifier in formula openmp; do
        shimmed SHIM_FROM='at < count; at += GROUP * LANES' SHIM_TO='false;' \
            --engine opencl --verify="$verifier" input
        status_is 3
        out_is 2885681152 "$WRONG"
    done
}

@test "--verify=openmp names the first wrong entry, and maps a small product" {
    fault=(SHIM_FROM='= float_entry(&block, row, col)'
        SHIM_TO='= float_entry(&block, row, col) + (row == 1 && col > 0)')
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
