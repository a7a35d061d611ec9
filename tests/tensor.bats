#!/usr/bin/env bats
# The tensor cores' kernels. A device that lacks their instructions runs portable stand-ins.

load helpers

# all_planned KERNEL COUNT: that many lines were planned for the kernel, and it ran them.
all_planned() {
    err_has "plan: $2 for $1"
    err_lacks 'instead|clbatch:'
}

@test "tiled/sm80_mma.cl is right across its tiles, bands, steps, panels and splits" {
    only_pocl
    printf 'gemm %s 7 4000000000 uint32\n' '255 257 255' '256 256 256' '319 255 257' '577 256 225' \
        '250 255 1100' >input
    reference input >expected
    for memory in 1G 1M; do
        shimmed CLBATCH_SHAPE=tensor --engine opencl --stats --max-memory "$memory" input
        out_matches expected
        all_planned 'tiled/sm80_mma.cl, uint32' 5
    done
}

@test "fused/sm80_mma.cl is right across its tiles, bands, bunches, steps and splits, entry by entry" {
    only_pocl
    for dtype in float32 uint32; do
        printf "gemm %s 7 4000000000 $dtype\n" '63 63 31' '64 64 32' '64 48 33' '40 49 15' '127 56 48' \
            '16 255 96' '56 56 1100' '56 56 1100'
    done >input
    reference input >expected
    for verifier in none openmp; do
        shimmed CLBATCH_SHAPE=wgmma --engine opencl --stats --verify="$verifier" input
        out_matches expected
        all_planned 'fused/sm80_mma.cl, float32' 8
        all_planned 'fused/sm80_mma.cl, uint32' 8
    done
}

# bats test_tags=slow
@test "a tensor kernel that fails its self-test gives way to the portable kernel" {
    only_pocl
    while IFS='|' read -r side kernel from to; do
        echo "gemm $side $side $side 1 2 uint32" >input
        shimmed CLBATCH_SHAPE=tensor SHIM_FROM="$from" SHIM_TO="$to" --engine opencl input
        status_is 0
        out_is "$(reference input)"
        err_has "$kernel/sm80_mma.cl, uint32 failed its self-test, so the next kernel answers"
    done <<'END'
256|tiled|k < panel.split_depth; k += STEP|false; k += STEP
64|fused|j > 0 && j >= bunches|j == 7
END
}

# ---- Hopper's wgmma ------------------------------------------------------------------------------

# right_on_hopper OPTION...: the lines of `input` get their answers there.
right_on_hopper() {
    reference input >expected
    shimmed CLBATCH_SHAPE=wgmma --engine opencl --stats "$@" input
    out_matches expected
}

# bats test_tags=slow
@test "fused/sm90_wgmma.cl is right across its forms, passes, stages and splits, entry by entry" {
    only_pocl
    for dtype in float32 uint32; do
        printf "gemm %s 7 4000000000 $dtype\n" '16 2047 64' '1025 31 64' '33 385 65' '48 256 129' \
            '64 383 417' '65 700 31' '80 129 97' '97 255 48' '128 128 128' '129 300 33' '390 400 47' >input
        for verifier in none openmp; do
            right_on_hopper --verify="$verifier"
            all_planned "fused/sm90_wgmma.cl, $dtype" 11
        done
        echo "gemm 45 250 2100 7 4000000000 $dtype" >input
        right_on_hopper --verify=openmp
        all_planned "fused/sm90_wgmma.cl, $dtype" 1
    done
}

# In a long piece a task takes several tiles. Four steps fill the stages.
# bats test_tags=slow
@test "its rows stay staged from tile to tile only while they are the same and all fit" {
    only_pocl
    for shape in '200 380 33' '40 1000 128' '40 1000 129'; do
        seq -f "gemm $shape %g 2 float32" 80 >input
        right_on_hopper --verify=none
        all_planned 'fused/sm90_wgmma.cl, float32' 80
    done
}

# bats test_tags=slow
@test "tiled/sm90_wgmma.cl is right across its tiles, bunches, steps, panels and splits" {
    only_pocl
    printf 'gemm %s 7 4000000000 float32\n' '61 76 227' '126 139 236' '126 139 236' '641 127 387' \
        '125 653 387' '89 1153 764' '632 642 263' '847 636 193' >input
    printf 'gemm %s 7 4000000000 uint32\n' '126 81 34' '58 96 81' '153 157 200' '397 94 129' '95 426 136' \
        '420 182 161' '146 428 230' '256 259 131' '501 450 129' >>input
    for option in --max-memory={1G,1M} --verify=openmp; do # the last compares every entry
        right_on_hopper "$option"
        all_planned 'tiled/sm90_wgmma.cl, float32' 7
        all_planned 'tiled/sm90_wgmma.cl, uint32' 7
        all_planned 'sm90_wgmma.cl, plain float32' 1
        all_planned 'sm90_wgmma.cl, plain uint32' 2
    done
}

# bats test_tags=slow
@test "limbs that fail their self-test give way to the next kernel" {
    only_pocl
    printf 'gemm %s\n' '126 139 236 1 2 float32' '153 157 200 1 2 uint32' '100 100 100 1 2 float32' >input
    shimmed CLBATCH_SHAPE=wgmma SHIM_FROM='start_products(sums->' SHIM_TO='if (false) start_products(sums->' \
        SHIM_FROM2='make_pass(sums[1]' SHIM_TO2='make_pass(sums[0]' --engine opencl --stats input
    status_is 0
    out_is "$(reference input)"
    err_has 'tiled/sm90_wgmma.cl, float32 failed its self-test'
    err_has 'fused/sm90_wgmma.cl, float32 failed its self-test'
    err_has 'ran matmul.cl, float32 instead'
    err_has 'ran tiled/sm80_mma.cl, uint32 instead'
    err_has 'ran fused/sm80_mma.cl, float32 instead'
}

# any_floats ARGUMENT...: on Hopper this runs the real instructions.
any_floats() {
    try env CLBATCH_SHAPE=wgmma KERNEL="${KERNEL:-tiled/sm90_wgmma.cl, float32}" "${faults[@]}" "$ROOT/build/any_floats" "$@"
    status_is 0
}

# Prints `yes` if the kernel's error is no larger than that of the loop.
is_accurate() {
    awk -F '\t' '$1 ~ /mma[.]cl, / { print $2 <= $3 ? "yes" : "no" }' out
}

# bats test_tags=slow
@test "floats in limbs are as accurate as fused multiply-adds, at long K too" {
    for product in 'bell 70 130 64' 'bell 9 9 50000' 'positive 70 130 64' 'positive 9 9 50000' \
        'mixed 70 130 1000' 'mixed 9 9 50000' 'bell 390 390 40'; do
        # shellcheck disable=SC2086  # the words are arguments
        any_floats $product
        [[ $(is_accurate) == yes ]] || fail "$product: $(<out)"
    done
}

# bats test_tags=slow
@test "the plain form of Hopper's kernel is as accurate, at ragged edges and across splits too" {
    local KERNEL='sm90_wgmma.cl, plain float32'
    for product in 'bell 70 130 64' 'bell 200 33 70' 'positive 9 9 5000'; do
        # shellcheck disable=SC2086  # the words are arguments
        any_floats $product
        out_has "^$KERNEL"
        [[ $(is_accurate) == yes ]] || fail "$product: $(<out)"
    done
}

# bats test_tags=slow
@test "the fused kernels' floats are as accurate, and the loss of any small product shows there too" {
    local KERNEL from which
    while IFS='|' read -r KERNEL from which; do
        faults=()
        for product in 'bell 9 9 50000' 'positive 70 130 64' 'positive 9 9 50000' 'mixed 70 130 1000' 'bell 70 130 64'; do
            # shellcheck disable=SC2086  # the words are arguments
            any_floats $product
            out_has "^$KERNEL"
            [[ $(is_accurate) == yes ]] || fail "$product: $(<out)"
        done
        for limb in 0 1 2; do
            faults=(LD_PRELOAD="$ROOT/build/shim.so" SHIM_FROM="$from" SHIM_TO="if (order < 2 || $which != $limb) $from")
            any_floats bell 70 130 64
            [[ $(is_accurate) == no ]] || fail "limb $limb: $(<out)"
        done
    done <<'END'
fused/sm80_mma.cl, float32|of_step[band] = mma(|q
fused/sm90_wgmma.cl, float32|start_products(of_step,|i / SLICES
END
}

# bats test_tags=slow
@test "the loss of any of the three smallest products of limbs shows" {
    for limb in 0 1 2; do
        faults=(LD_PRELOAD="$ROOT/build/shim.so" SHIM_FROM='if (q <= order)'
            SHIM_TO="if (q <= order && (order < 2 || q != $limb))" SHIM_FROM2='!IS_FLOAT || n > 0'
            SHIM_TO2="n > $((limb == 0 ? 2 : 0))")
        any_floats bell 70 130 64
        [[ $(is_accurate) == no ]] || fail "limb $limb: $(<out)"
    done
}

# bats test_tags=slow
@test "entries at the ends of the range give what the manual says" {
    while read -r x y expected; do
        any_floats "$x" "$y" 1
        [[ $(<out) == "$expected" || $(<out) == "-$expected" && $expected == nan ]] ||
            fail "$x * $y gave $(<out)"
    done <<'END'
0x1.fffffep-50 0x1p-50 0x1.fffffep-100
-0x1.fffffep+49 0x1p+50 -0x1.fffffep+99
0x1.000002p-110 0x1p+100 0x1.000002p-10
0x1.000002p-115 0x1p+100 0x1p-15
0x1p-133 0x1p+100 0x1p-33
0x1p-135 0x1p+100 0x0p+0
0x1.fefffep+127 0x1p-2 0x1.fefffep+125
0x1.ffp+127 0x1p-2 nan
inf 1 nan
END
}

@test "PTX is mended only if it is as expected" {
    try "$ROOT/build/mend_ptx" $'.version 8.0\n.target sm_90, texmode\n\t//sm_90a one;\n//sm_90a two;'
    out_is '.version 8.0' '.target sm_90a, texmode' $'\tone;' 'two;'
    try "$ROOT/build/mend_ptx" $'\n.target sm_90\n.entry k()\n.reqntid 256\n{ //sm_90a one; }' paired
    out_is '' '.target sm_90a' '.entry k()' '.minnctapersm 2' '.reqntid 256' '{ one; }'
    try "$ROOT/build/mend_ptx" $'\n.target sm_90\n.entry k()\n{ //sm_90a one; }' paired
    status_is 1
    for ptx in $'\n.target sm_80\n//sm_90a one;' $'\n.target sm_900\n//sm_90a one;' \
        $'\n.target sm_90\none;' $'\n.target sm_90' ''; do
        try "$ROOT/build/mend_ptx" "$ptx"
        status_is 1
        err_is_empty
    done
}

# bats test_tags=slow
@test "--test-device covers the tensor cores' kernels, and the kernel cache keeps them" {
    only_pocl
    shimmed CLBATCH_SHAPE=wgmma --test-device --kernel-cache kernels
    status_is 0
    out_has '^tiled/sm90_wgmma.cl, float32 +ok +4 +0$'
    out_has '^tiled/sm90_wgmma.cl, uint32 +ok +4 +0$'
    out_has '^sm90_wgmma.cl, plain uint32 +ok +4 +0$'
    out_has '^fused/sm90_wgmma.cl, float32 +ok +5 +0$'
    out_has '^tiled/sm80_mma.cl, uint32 +ok +2 +0$'
    out_has '^fused/sm80_mma.cl, float32 +ok +2 +0$'
    printf 'gemm 256 256 256 1 2 %s\n' float32 uint32 >input
    shimmed CLBATCH_SHAPE=wgmma --engine opencl --kernel-cache kernels input
    answered <(reference input)
    holds "$(counted compiles) == 0 && $(counted loads) == 2"
}
