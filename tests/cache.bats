#!/usr/bin/env bats
# --kernel-cache.

load helpers

# cached [SETTING=VALUE]...: answers the judge's sample, with the cache in kernels/.
cached() {
    shimmed "$@" --engine opencl --kernel-cache kernels "$SAMPLES/judge.in"
    answered "$SAMPLES/judge.out"
}

compiled_and_loaded() {
    holds "$(counted compiles) == $1 && $(counted loads) == $2"
}

# bats test_tags=slow
@test "a filled cache spares the compiler, even when the driver's own is empty" {
    only_pocl
    for device in '2 4' '4 6'; do # a CPU and a GPU, and how many programs each has
        read -r type programs <<<"$device"
        options=(SHIM_TYPE="$type" --engine opencl --kernel-cache "new/$type" "$SAMPLES/kernels.in")
        shimmed "${options[@]}"
        answered "$SAMPLES/kernels.out"
        compiled_and_loaded "$programs" 0
        shimmed POCL_CACHE_DIR=empty "${options[@]}"
        answered "$SAMPLES/kernels.out"
        compiled_and_loaded 0 "$programs"
    done
}

@test "a truncated, extended or damaged entry is rebuilt and never reaches the driver" {
    cached
    entry=$(echo kernels/*)
    overwrite() { printf damage | dd of="$entry" bs=1 seek="$1" conv=notrunc status=none; }
    for damage in 'truncate -s 0' 'truncate -s 20' 'truncate -s -1' 'truncate -s +1' \
        'overwrite 0' 'overwrite 8' 'overwrite 16' 'overwrite 500'; do
        $damage "$entry"
        cached
        compiled_and_loaded 1 0
    done
    cached
    compiled_and_loaded 0 1
}

@test "an entry for other options is not used, even under the right name" {
    only_pocl
    cached SHIM_VECTOR_WIDTH=4
    mv kernels/* stale
    cached SHIM_VECTOR_WIDTH=8
    cp stale kernels/*
    cached SHIM_VECTOR_WIDTH=8
    compiled_and_loaded 1 0
}

@test "an entry that the driver rejects is compiled again" {
    cached
    cached SHIM_ONLY=clCreateProgramWithBinary SHIM_FAIL=1
    compiled_and_loaded 1 1
}

@test "sixteen processes share one folder" {
    clbatch --engine opencl "$SAMPLES/judge.in" # PoCL's own cache is not under test
    seq 16 | xargs -P 16 -I{} "$CLBATCH" --engine opencl --kernel-cache kernels \
        "$SAMPLES/judge.in" 2>err | sort | uniq -c >out
    err_is_empty
    out_has '^ *16 2147483648$'
    out_has '^ *16 2885681152$'
    holds "$(find kernels -type f | wc -l) == 1"
    cached
    compiled_and_loaded 0 1
}

@test "an unusable cache is only a note" {
    touch file
    clbatch --engine opencl --kernel-cache file/kernels "$SAMPLES/mixed.in"
    status_is 0
    out_matches "$SAMPLES/mixed.out"
    err_lines_are 1
    err_has 'cannot save to the kernel cache'
}

@test "--kernel FILE says that the file was not run" {
    cp "$ROOT/vecdot.cl" .
    for file in vecdot.cl missing.cl; do
        clbatch --kernel "$file" "$SAMPLES/judge.in"
        out_matches "$SAMPLES/judge.out"
        err_lines_are 1
        err_has "$file was not run.*--judge"
    done
    [[ ! -e missing.cl ]]
}
