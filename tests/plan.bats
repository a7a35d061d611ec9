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
    # Each costs (16 * (32 + 128) + 32 * 128) * 100 + 8 * 32 * 128 + 8000 of a CPU's multiply-adds.
    err_has '^  plan: 2 for fused/cpu.cl, float32, at a cost of 1.41e\+06$'
    err_lacks instead
}
