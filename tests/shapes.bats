#!/usr/bin/env bats
# Each shape of each kernel, on both sides of its edges. Here PoCL plays every kind of device.

load helpers

GPU=4 # CL_DEVICE_TYPE_GPU
SMALL_GPU=(SHIM_TYPE="$GPU" SHIM_ROLLED=1)

# Sizes one off each vector, block, group, chunk, tile, step and panel. On a GPU the lines of
ANY_PRICE=CLBATCH_SHAPE=gpu # matmul.cl is then built even for too little work to repay that

# tiled.in and long.in go to matmul.cl, and the products of edges.in to the fused kernel.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    awk 'function keys() { return sprintf("%.0f %.0f", (++n * 2654435761) % 2^32, n * 33) }
    function gemm(r, c, k) {
        print "gemm", r, c, k, keys(), "float32\ngemm", r, c, k, keys(), "uint32" >file
    }
    BEGIN {
        split("4 8 12 16 24 32 64 128 192 256", sides)
        for (off = -1; off <= 1; off++) {
            file = "edges.in"
            for (power = 2; power <= 21; power++)
                print 2^power + off, keys() >file
            for (i in sides) {
                edge = sides[i] + off
                gemm(edge, 67, 37)
                gemm(31, edge, int(6000 / edge) + 1)
                gemm(edge, edge, 5)
                gemm(150, 30, edge)
                gemm(1, edge, edge)
                gemm(edge, 1, edge)
            }
            gemm(9, 40, 1024 + off)
            gemm(513 + off, 29, 1024 + off)
            gemm(2100, 9, 256 + off)

            file = "tiled.in"
            gemm(512 + off, 512 - off, 160 + off)
            gemm(127, 126, 1024 + off)
        }
        gemm(1270, 250, 112)
        gemm(190, 445, 300)
        gemm(250, 317, 400)
        for (copy = 1; copy <= 3; copy++) # a series: they differ only in their keys
            gemm(120, 500, 200)

        file = "long.in"
        gemm(125, 70001, 64)
        gemm(70001, 125, 64)

        file = "edges.in"
        gemm(3, 5, 70001)
        gemm(70001, 3, 5)
        gemm(3, 70001, 5)
        gemm(600, 300, 7)
        for (copy = 1; copy <= 9; copy++)
            gemm(5, 7, 9)
        for (copy = 1; copy <= 9; copy++) # so deep that they are split
            gemm(30, 140, 4100)
    }'
    "$CLBATCH" --generate div --count 1100 >>edges.in
    "$CLBATCH" --engine formula long.in >long.out # the sequential program would take seconds
    for name in edges tiled; do
        BATS_TEST_TMPDIR=$PWD reference $name.in >$name.out
    done
}

# answers NAME [SETTING=VALUE]...: in ample memory, and in the least.
answers() {
    for memory in 1G 1M; do
        shimmed "${@:2}" --engine opencl --max-memory "$memory" "$BATS_FILE_TMPDIR/$1.in"
        answered "$BATS_FILE_TMPDIR/$1.out"
    done
    holds "$(counted peak_bytes) <= 1 << 20"
}

# launched COUNT PATTERN: at least that many programs ran, and the build options of each match it.
launched() {
    holds "$(counted options | wc -l) >= $1"
    ! counted options | grep -Ev -- "$2" || fail "a shape other than /$2/ ran"
}

@test "the default device's own shapes" {
    answers edges
    answers tiled
    answers long
}

# bats test_tags=slow
@test "the CPU shape with 4, 8 and 16 lanes" {
    only_pocl
    for lanes in 4 8 16; do
        answers edges SHIM_VECTOR_WIDTH="$lanes"
        launched 3 "STYLE=0 -DGROUP=1 -DLANES=$lanes "
    done
}

# bats test_tags=slow
@test "the GPU shapes" {
    only_pocl
    answers edges SHIM_TYPE=$GPU
    launched 3 'STYLE=1 -DGROUP=(256 .*STEP=0|32 .*STEP=32) '
    for name in tiled long; do
        answers $name SHIM_TYPE=$GPU "$ANY_PRICE"
        launched 2 'STYLE=1 -DGROUP=256 .*STEP=16 '
    done
}

# bats test_tags=slow
@test "the GPU shapes with smaller work-groups" {
    only_pocl
    answers edges "${SMALL_GPU[@]}" SHIM_GROUP=16
    launched 3 'STYLE=1 -DGROUP=(16 .*STEP=0|8 .*STEP=32) '
    answers tiled "${SMALL_GPU[@]}" "$ANY_PRICE" SHIM_GROUP=64
    launched 2 'STYLE=1 -DGROUP=64 .*STEP=8 '
}

# bats test_tags=slow
@test "kernels that allow one work-item a group, on a device that allows 16" {
    only_pocl
    answers edges "${SMALL_GPU[@]}" SHIM_GROUP=16 SHIM_KERNEL_GROUP=1
    launched 3 'STYLE=1 -DGROUP=1 .*STEP=(0|32) '
    answers tiled "${SMALL_GPU[@]}" "$ANY_PRICE" SHIM_GROUP=16 SHIM_KERNEL_GROUP=1
    launched 2 'STYLE=1 -DGROUP=1 .*STEP=8 '
}

# bats test_tags=slow
@test "16 KiB of local memory" {
    only_pocl
    answers tiled "${SMALL_GPU[@]}" "$ANY_PRICE" SHIM_LOCAL_MEMORY=16384
    launched 2 'STYLE=1 -DGROUP=256 .*STEP=8 '
}

@test "the host engines" {
    for engine in openmp formula; do
        clbatch --engine "$engine" "$BATS_FILE_TMPDIR/edges.in"
        answered "$BATS_FILE_TMPDIR/edges.out"
    done
}
