#!/usr/bin/env bats
# Which kernel a product gets.

load helpers

TIMES=$ROOT/tests/gemm-times.txt

plan() {
    try env CLBATCH_SHAPE="$1" "$ROOT/build/gemm_plan"
}

@test "each family of devices has its kernels for large products, and for thin ones" {
    printf '%s\n' '8192 8192 8192 float32' '8192 8192 8192 uint32' '2 8192 8192 float32' \
        '64 64 64 float32' '64 64 64 uint32' >input
    plan cpu <input
    out_is 'fused/cpu.cl, '{float32,uint32,float32,float32,uint32}
    plan gpu <input
    out_is 'matmul.cl, '{float32,uint32} 'fused/gpu.cl, '{float32,float32,uint32}
    plan tensor <input
    out_is 'matmul.cl, float32' 'tiled/sm80_mma.cl, uint32' 'fused/gpu.cl, '{float32,float32} 'fused/sm80_mma.cl, uint32'
    plan wgmma <input
    out_is 'sm90_wgmma.cl, plain '{float32,uint32} 'fused/gpu.cl, float32' 'fused/sm80_mma.cl, '{float32,uint32}
    plan wgmma < <(printf '%s 4096 4096 float32\n' 48 96)
    out_is {fused,tiled}'/sm90_wgmma.cl, float32'
}

@test "in each family the plan loses at most 2% to the fastest kernel in the mean, and 30% at worst" {
    while read -r style dtype kernels; do
        awk -v dtype="$dtype" 'NR > 2 { print $1, $2, $3, dtype }' "$TIMES" >input
        plan "$style" <input
        read -r count mean worst < <(sed 1d "$TIMES" | paste - <(echo && cat out) |
            awk -F '\t' -v rivals="^($kernels)[.]cl, (plain )?$dtype\$" '
                NR == 1 { for (i = 4; i < NF; i++) if ($i ~ rivals) column[$i] = i; next }
                { loss = 0
                  for (name in column) if ($column[$NF] / $column[name] > loss) loss = $column[$NF] / $column[name]
                  sum += loss; known += $NF in column; if (loss > worst) worst = loss }
                END { print known, int(1000 * sum / known), int(100 * worst) }')
        holds "$count == 200 && $mean >= 1000 && $mean < 1020 && $worst < 130" || fail "$style $dtype"
    done <<'END'
gpu float32 fused/gpu|matmul
gpu uint32 fused/gpu|matmul
tensor float32 fused/gpu|matmul
tensor uint32 fused/gpu|fused/sm80_mma|tiled/sm80_mma
wgmma float32 fused/gpu|fused/sm80_mma|(fused/|tiled/)?sm90_wgmma
wgmma uint32 fused/gpu|fused/sm80_mma|(fused/|tiled/)?sm90_wgmma
END
}

# In a shorter time than 0.3 us the host's share of a line shows.
@test "each GPU kernel's cost is within 10% of its measured time in the mean" {
    IFS=$'\t' read -ra names < <(sed -n 2p "$TIMES")
    holds "${#names[@]} == 3 + 15"
    for ((i = 3; i < ${#names[@]}; i++)); do
        awk -v i=$((i + 1)) 'NR > 2 && $i > 0.3 { print $1, $2, $3, $i }' "$TIMES" >measured
        try "$ROOT/build/gemm_plan" "${names[i]}" <measured
        percent=$(paste measured out | awk '{ sum += log($5 / $4) } END { print int(100 * exp(sum / NR)) }')
        holds "$percent >= 90 && $percent < 110" || fail "${names[i]}"
    done
}

@test "--stats prints the plan" {
    only_pocl
    clbatch --engine opencl --stats < <(printf 'gemm 32 128 100\ngemm 32 128 100\n')
    # Each costs (16 * (32 + 128) + 32 * 128) * 100 + 8 * 32 * 128 + 8000 of a CPU's multiply-adds.
    err_has '^  plan: 2 for fused/cpu.cl, float32, at a cost of 1.41e\+06$'
    err_lacks instead
}
