#!/usr/bin/env bats
# Which kernel a product gets.

load helpers

plan() {
    try env CLBATCH_SHAPE="$1" "$ROOT/build/gemm_plan"
}

@test "each family of devices has its kernels for large products, and for thin ones" {
    printf '%s\n' '8192 8192 8192 float32' '8192 8192 8192 uint32' '2 8192 8192 float32' >input
    plan cpu <input
    out_is 'fused/cpu.cl, float32' 'fused/cpu.cl, uint32' 'fused/cpu.cl, float32'
    plan gpu <input
    out_is 'matmul.cl, float32' 'matmul.cl, uint32' 'fused/gpu.cl, float32'
    plan tensor <input
    out_is 'matmul.cl, float32' 'tiled/sm80_mma.cl, uint32' 'fused/gpu.cl, float32'
    plan wgmma <input
    out_is 'tiled/sm90_wgmma.cl, float32' 'tiled/sm90_wgmma.cl, uint32' 'fused/gpu.cl, float32'
}

@test "on Hopper the plan loses at most 2% to the faster kernel in the mean, and 40% at worst" {
    awk '!/^#/ { print $1, $2, $3, "float32", $4, $5; print $1, $2, $3, "uint32", $6, $7 }' \
        "$ROOT/tests/gemm-times.txt" >measured
    plan wgmma <measured
    read -r count mean worst < <(paste measured out | awk '{
        loss = (/wgmma/ ? $6 : $5) / ($5 < $6 ? $5 : $6)
        sum += loss
        if (loss > worst) worst = loss
    } END { print NR, int(100 * sum / NR), int(100 * worst) }')
    holds "$count == 300 && $mean < 102 && $worst < 140"
}

@test "--stats prints the plan" {
    only_pocl
    clbatch --engine opencl --stats < <(printf 'gemm 32 128 100\ngemm 32 128 100\n')
    # A tile of 32 x 128 costs (40 * 32 + 2550 + (32 + 0.31 * 128) * 32) * 100 + 640 * 32 + 28000.
    err_has '^  plan: 2 for fused/cpu.cl, float32, at a cost of 1.32e\+06$'
    err_lacks instead
}

# bats test_tags=slow
@test "Hopper's kernel is not built for less than a millisecond's work" {
    only_pocl
    echo 'gemm 300 300 300 1 2 float32' >input
    shimmed SHIM_NVIDIA=9 --engine opencl --stats input
    out_is "$(reference input)"
    err_has '^  plan: 1 for tiled/sm90_wgmma.cl, float32, '
    err_has ' ran fused/gpu.cl, float32 instead$'
    holds "$(counted compiles) == 1"
}

# PoCL is given the stand-in, and its binary is no PTX. The launches after the known answers are
# dropped, since the product would take minutes.
# bats test_tags=slow
@test "if Hopper's kernel cannot be mended, matmul.cl takes over" {
    only_pocl
    shimmed SHIM_NVIDIA=9 SHIM_DROP=4 SHIM_FROM='#if HAS_WGMMA' SHIM_TO='#if 0' \
        --engine opencl <<<'gemm 8192 8192'
    err_has 'a kernel did not build'
    out_is 'error: device'
    holds "$(counted compiles) == 2 && $(counted launches) > 3"
    counted options | grep -q 'STYLE=1 .*STEP=16 '
}
