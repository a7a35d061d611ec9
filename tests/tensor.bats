#!/usr/bin/env bats
# The tensor-core kernel's packing and indexing, with the portable stand-in for its instruction.

load helpers

@test "the tensor shape is right across its tiles, bands, steps, panels and splits" {
    only_pocl
    printf 'gemm %s 7 4000000000 uint32\n' '255 257 255' '256 256 256' '257 255 257' '577 190 225' \
        '120 125 3000' '129 250 700' >input
    reference input >expected
    for memory in 1G 1M; do
        shimmed CLBATCH_SHAPE=tensor --engine opencl --max-memory "$memory" input
        answered expected
        holds "$(counted compiles) == 1" # and so no other shape stood in
        counted options | grep -q STYLE=2
    done
}

@test "a tensor kernel that fails its self-test gives way to the portable kernel" {
    only_pocl
    echo 'gemm 128 128 128 1 2 uint32' >input
    shimmed CLBATCH_SHAPE=tensor SHIM_FROM='k < panel.split_depth; k += STEP' \
        SHIM_TO='false; k += STEP' --engine opencl input
    status_is 0
    out_is "$(reference input)"
    err_has 'failed its self-test'
}
