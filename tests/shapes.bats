#!/usr/bin/env bats
# Each shape of each kernel, on both sides of its edges. Here PoCL plays every kind of device.

load helpers

GPU=4 # CL_DEVICE_TYPE_GPU

# Sizes one off each vector, block, group, chunk, tile, step and panel.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    awk 'function keys() { return sprintf("%.0f %.0f", (++n * 2654435761) % 2^32, n * 33) }
    function gemm(r, c, k) { print "gemm", r, c, k, keys(), "float32\ngemm", r, c, k, keys(), "uint32" }
    BEGIN {
        split("4 8 16 32 64 128 192 256", sides)
        for (off = -1; off <= 1; off++) {
            for (power = 2; power <= 21; power++)
                print 2^power + off, keys()
            for (i in sides) {
                edge = sides[i] + off
                gemm(edge, 67, int(6000 / edge) + 1)
                gemm(67, edge, int(6000 / edge) + 1)
                gemm(150, 131, edge)
                gemm(1, edge, edge)
                gemm(edge, 1, edge)
            }
            gemm(64, 64, 64 + off)
            gemm(9, 40, 1024 + off)
            gemm(513 + off, 35, 1024 + off)
            gemm(2100, 9, 256 + off)
        }
        gemm(3, 5, 70001)
        gemm(70001, 3, 5)
        gemm(3, 70001, 5)
        gemm(600, 300, 40)
    }' >edges.in
    "$CLBATCH" --generate div --count 1100 >>edges.in
    BATS_TEST_TMPDIR=$PWD reference edges.in >edges.out
}

# answers_edges [SETTING=VALUE]...: in ample memory, and in the least.
answers_edges() {
    for memory in 1G 1M; do
        shimmed "$@" --engine opencl --max-memory "$memory" "$BATS_FILE_TMPDIR/edges.in"
        answered "$BATS_FILE_TMPDIR/edges.out"
    done
    holds "$(counted peak_bytes) <= 1 << 20"
}

# launched PATTERN: the build options of every program that ran match it.
launched() {
    holds "$(counted options | wc -l) >= 3"
    ! counted options | grep -Ev -- "$1" || fail "a shape other than /$1/ ran"
}

@test "the default device's own shapes" {
    answers_edges
}

@test "the CPU shape with 4, 8 and 16 lanes" {
    only_pocl
    for lanes in 4 8 16; do
        answers_edges SHIM_VECTOR_WIDTH="$lanes"
        launched "STYLE=0 -DGROUP=1 -DLANES=$lanes "
    done
}

@test "the GPU shape" {
    only_pocl
    answers_edges SHIM_TYPE=$GPU
    launched 'STYLE=1 -DGROUP=256 .*STEP=(0|16) '
}

@test "the GPU shape with work-groups of at most 64" {
    only_pocl
    answers_edges SHIM_TYPE=$GPU SHIM_GROUP=64
    launched 'STYLE=1 -DGROUP=64 '
}

@test "kernels that allow one work-item a group, on a device that allows 16" {
    only_pocl
    answers_edges SHIM_TYPE=$GPU SHIM_GROUP=16 SHIM_KERNEL_GROUP=1
    launched 'STYLE=1 -DGROUP=1 '
}

@test "16 KiB of local memory" {
    only_pocl
    answers_edges SHIM_TYPE=$GPU SHIM_LOCAL_MEMORY=16384
    launched 'STYLE=1 -DGROUP=256 .*STEP=(0|8) '
}

@test "the host engines" {
    for engine in openmp formula; do
        clbatch --engine "$engine" "$BATS_FILE_TMPDIR/edges.in"
        answered "$BATS_FILE_TMPDIR/edges.out"
    done
}
