#!/usr/bin/env bats
# Which kernels are built on NVIDIA's driver, and what is remembered of that. PoCL plays a GPU with two
# compute units at 1 MHz, for which a small product is seconds of work.

load helpers

SMALL='gemm 256 256 256 1 2 float32' # a tenth of a second
LARGE='gemm 1024 1024 1024 1 2 float32'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    only_pocl
    export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} HOME=$PWD # PoCL keeps its cache
    unset CUDA_CACHE_PATH CUDA_CACHE_DISABLE
    echo "$SMALL" >small
    echo "$LARGE" >large
}

# nvidia [SETTING=VALUE]... ARGUMENT...: by default, of a generation with no tensor cores.
nvidia() {
    shimmed POCL_MAX_PTHREAD_COUNT=2 SHIM_TYPE=4 SHIM_NVIDIA=7 SHIM_MEGAHERTZ=1 "$@" --engine opencl --stats
    status_is 0
}

# ran KERNEL: the latest piece that was planned for matmul.cl ran on this kernel.
ran() {
    err_has '^  plan: [0-9]+ for matmul.cl, float32'
    if [[ $1 == matmul.cl ]]; then err_lacks instead; else err_has " ran $1, float32 instead$"; fi
}

built() {
    holds "$(counted compiles) == $1"
}

@test "a small job builds only the starter, and a large one only its own kernel" {
    nvidia small
    out_is "$(reference small)"
    ran fused/starter.cl
    built 1
    rm -r .nv
    nvidia large
    out_is "$(reference large)"
    ran matmul.cl
    built 1
}

@test "a stream changes to the planned kernel once the lost time has paid for it" {
    nvidia small small small
    ran fused/starter.cl
    rm -r .nv
    mapfile -t files < <(repeat 200 small)
    nvidia "${files[@]}"
    out_matches <(repeat 200 "$(reference small)")
    ran matmul.cl
}

@test "work in earlier runs counts, and a kernel that is cached is used for far less" {
    runs=0
    while nvidia small && grep -q instead err && ((++runs < 200)); do continue; done
    holds "$runs > 5 && $runs < 200"
    ran matmul.cl
    nvidia SHIM_MEGAHERTZ=1000 small
    ran matmul.cl
    built 1
}

@test "a cache that is gone, elsewhere or turned off holds no kernel" {
    nvidia large
    for setting in CUDA_CACHE_DISABLE=1 CUDA_CACHE_PATH=elsewhere HOME=/proc/none; do
        nvidia "$setting" small
        ran fused/starter.cl
    done
    nvidia small
    ran matmul.cl
    rm -r .nv/ComputeCache
    nvidia small
    ran fused/starter.cl
}

@test "another driver builds the planned kernel for any job" {
    nvidia SHIM_NVIDIA=0 small
    ran matmul.cl
    [[ ! -e .nv ]]
}

@test "--kernel-cache keeps the driver's own cache, unless its entry is damaged" {
    nvidia --kernel-cache kernels large
    holds "$(counted cache_hits) == 0"
    before=$(stat -c %i kernels/*)
    nvidia CUDA_CACHE_PATH=empty --kernel-cache kernels small
    out_is "$(reference small)"
    ran matmul.cl
    holds "$(counted cache_hits) == 1 && $(stat -c %i kernels/*) == $before"
    [[ ! -e .nv && ! -e empty ]]
    truncate -s -1 kernels/*
    nvidia --kernel-cache kernels small
    ran fused/starter.cl
    holds "$(counted cache_hits) == 0"
}

@test "a kernel cache that cannot be written gets a note only if it lacks a kernel" {
    nvidia --kernel-cache kernels small
    # Its path is too long for the temporary name of a new entry, which stops even root.
    long=kernels
    while ((${#long} < 4072)); do long+=/; done
    nvidia --kernel-cache "$long" small
    holds "$(counted cache_hits) == 1"
    err_lacks clbatch:
    nvidia --kernel-cache "$long" large
    err_has '^clbatch: cannot save to the kernel cache'
}

# bats test_tags=slow
@test "--test-device fills the driver's cache, or a kernel cache, with every kernel" {
    printf '%s\n' "$SMALL" 'gemm 256 256 256 1 2 uint32' 'gemm 2 3 90 1 2 float32' 'gemm 2 3 90 1 2 uint32' >input
    for cache in --device=0 --kernel-cache=kernels; do
        shimmed SHIM_TYPE=4 SHIM_NVIDIA=7 --test-device "$cache"
        status_is 0
        out_has '^fused/starter.cl, uint32 +ok +2 +0$'
        nvidia "$cache" input
        out_matches <(reference input)
        err_lacks instead
        rm -rf .nv
    done
}

@test "the starter is right across its tiles, steps and splits, entry by entry" {
    for dtype in float32 uint32; do
        printf "gemm %s 7 4000000000 $dtype\n" '1 1 1' '31 127 31' '32 128 32' '33 129 33' '260 70 65' '3 5 5000' '40 130 1100'
    done >input
    for verifier in none openmp; do
        nvidia SHIM_MEGAHERTZ=2000 CUDA_CACHE_DISABLE=1 --verify="$verifier" input
        out_matches <(reference input)
        built 2
        holds "$(counted options | grep -c 'LANES=1 .*TILE_COLS=128 ') == 2"
    done
}

@test "Hopper's kernel is not tried on a driver that is too old for it" {
    nvidia SHIM_NVIDIA=9 SHIM_DRIVER=575.57.08 large
    out_is "$(reference large)"
    ran matmul.cl
    built 1
    err_lacks clbatch:
}

@test "a tensor kernel that the driver refuses gives way quietly, and is not tried again" {
    hopper=(SHIM_NVIDIA=9 SHIM_DRIVER=580.65.06)
    nvidia "${hopper[@]}" SHIM_FROM='#define LIMBS' SHIM_TO=$'#error too new\n#define LIMBS' large
    out_is "$(reference large)"
    err_has ' for sm90_wgmma.cl, plain float32'
    err_has ' ran matmul.cl, float32 instead$'
    err_lacks clbatch:
    holds "$(counted compiles) > 1"
    nvidia "${hopper[@]}" large
    err_has ' ran matmul.cl, float32 instead$'
    built 1
}

# PoCL is given the stand-ins, and its binary is no PTX.
# bats test_tags=slow
@test "if Hopper's kernel cannot be mended, matmul.cl takes over" {
    nvidia CLBATCH_SHAPE=wgmma SHIM_NVIDIA=9 SHIM_DRIVER=580.65.06 SHIM_FROM='#if HAS_WGMMA' SHIM_TO='#if 0' \
        SHIM_FROM2='#define LIMBS' SHIM_TO2=$'#undef HAS_MMA\n#define LIMBS' large
    out_is "$(reference large)"
    err_has ' ran matmul.cl, float32 instead$'
    err_lacks clbatch:
}
