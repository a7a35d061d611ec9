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
    only_pocl
    fault=(SHIM_FROM='.lane[lane];' SHIM_TO='.lane[lane] + (!lane && i == 1 && j && block->depth == 3);')
    shimmed "${fault[@]}" --engine opencl --verify=openmp <<<'gemm 2 3'
    status_is 3
    out_is "$WRONG"
    err_has '2 wrong entries, first \[1\]\[1\]: 67 instead of 66$'
    tail -n +2 err | diff - <(printf '...\n.XX\n')
}

# spoils_one_entry TYPE ANCHOR COUNT SUMS ROW COL JOB: ROW and COL say where the nth of a kernel's
# COUNT sums lies in P. One sum is spoiled just before ANCHOR.
spoils_one_entry() {
    shimmed SHIM_TYPE="$1" SHIM_FROM="$2" \
        SHIM_TO="for (uint n = 0; n < $3; n++) ((element *)$4)[n] += $5 == 300 && $6 == 257; $2" \
        --engine opencl --verify=openmp --max-memory 1M <<<"$7"
    status_is 3
    out_is "$WRONG"
    err_has '1 wrong entry, first \[300\]\[257\]'
    err_lines_are 1
}

# bats test_tags=slow
@test "--verify=openmp finds one wrong entry of each kernel in a large product, and draws no map" {
    only_pocl
    quick_builds
    down='block->down.first + top' across='block->across.first'
    row() { echo "(block->down.is_b ? $across + $2 : $down + $1)"; }
    col() { echo "(block->down.is_b ? $down + $1 : $across + $2)"; }

    place=('n / TILE_COLS' 'step->left + patch * TILE_COLS + n % TILE_COLS')
    spoils_one_entry 2 'if (!step->is_last || step->plane)' 'PATCH * LANES' sum \
        "$(row "${place[@]}")" "$(col "${place[@]}")" 'gemm 400 500 60'
    place=('n % 32' 'cols.lane[n / 32]')
    spoils_one_entry 4 'if (ways == 1 && !block->is_stored)' 128 '&sums' \
        "$(row "${place[@]}")" "$(col "${place[@]}")" 'gemm 400 500 6'
    spoils_one_entry 4 'if (again.is_whole)' 64 sum \
        'again.whole_depth == 96 && again.row + place.row + row_of_item(y, n / 8)' \
        'again.col + place.col + (x + n % 8 / 4 * PATCH_ACROSS) * 4 + n % 4' 'gemm 380 384 96'
}

@test "--verify=openmp finds the entries of each product of a series" {
    for size in '20 30 40' '9 40 3000'; do
        printf "gemm $size %s 7 float32\n" 1 2 3
    done >input
    clbatch --engine opencl --verify=openmp input
    answered <(reference input)
}

@test "a host that divides wrongly is caught, whichever engine does it" {
    cp -r "$ROOT"/{main.c,utils.h,*.cl,src} .
    sed -i 's|div.a % div.b : div.a / div.b|div.a % div.b : div.a / div.b + (div.a == 9)|' src/kinds/div/reference.h
    sed -i 's|claimed = div.a / div.b|& + (div.a == 11) - (div.a == 13)|' src/kinds/div/formula.h
    gcc -std=c99 main.c -lOpenCL -fopenmp
    printf 'div %s 2 i8\n' 7 9 11 13 >input
    try ./a.out --engine openmp --verify input
    status_is 3
    out_is 3 "$WRONG" "$WRONG" "$WRONG"
    try ./a.out --engine formula input
    out_is 3 4 "$WRONG" "$WRONG"
    err_has ':3: the formula engine: an answer failed its own check'
}
