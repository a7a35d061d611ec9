#!/usr/bin/env bats
# The tensor-core kernel's packing and indexing, with the portable stand-in for its instruction.

load helpers

@test "the tensor shape is right across its tiles, bands, steps, panels and splits" {
    only_pocl
    printf 'gemm %s 7 4000000000 uint32\n' '63 65 95' '64 64 96' '65 63 97' '577 70 33' \
        '20 30 2000' '129 200 700' >input
    reference input >expected
    for memory in 1G 1M; do
        shimmed CLBATCH_SHAPE=tensor --engine opencl --max-memory "$memory" input
        answered expected
        holds "$(counted compiles) == 1" # and so no other shape stood in
    done
}

@test "a tensor kernel that fails its self-test gives way to the portable kernel" {
    only_pocl
    echo 'gemm 100 100 100 1 2 uint32' >input
    shimmed CLBATCH_SHAPE=tensor SHIM_FROM='k < panel.split_depth; k += STEP' \
        SHIM_TO='false; k += STEP' --engine opencl input
    status_is 0
    out_is "$(reference input)"
    err_has 'failed its self-test'
}
