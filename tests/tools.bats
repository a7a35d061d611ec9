#!/usr/bin/env bats
# The guide's commands, with online-judge-tools and GNU parallel.

load helpers

PATH=$ROOT/build/venv/bin:$PATH

# oj asks the network for newer versions of itself, unless it has a recent answer.
needs_oj() {
    needs oj online-judge-tools
    export XDG_CACHE_HOME=$PWD/cache
    mkdir -p cache/online-judge-tools
    answer="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
    echo "{\"online-judge-tools\": $answer, \"online-judge-api-client\": $answer}" \
        >cache/online-judge-tools/pypi.json
}

# spread COMMAND...: the guide's command, with local workers for its hosts.
spread() {
    needs parallel
    try env PARALLEL_HOME="$PWD" parallel --pipe --keep-order -N 500 --halt now,fail=1 \
        --sshlogin 3/: "$@"
}

# bats test_tags=slow
@test "oj test passes on the samples" {
    needs_oj
    try oj test -d "$SAMPLES" -c "'$CLBATCH' --engine opencl"
    status_is 0
    out_has 'test success: 6 cases'
}

@test "the guide's command gives each 500 lines to a worker of their own" {
    grep -q -- 'parallel --pipe --keep-order -N 500 ' "$ROOT/docs/guide.md"
    spread --quote "$CLBATCH" --engine formula --stats < <(repeat 20000 '7 1 2')
    holds "$(grep -c '^formula dot: 500 lines' err) == 40"
}

@test "GNU parallel's workers print what one process does" {
    join_cases div gemm dot div
    spread --quote "$CLBATCH" --engine opencl <input
    answered expected
}

@test "a worker's failure is not lost" {
    { cat "$CASES/div.in" && echo '7 1 2' && cat "$CASES/div.in"; } >input
    spread --quote env LD_PRELOAD="$ROOT/build/shim.so" SHIM_ONLY=clBuildProgram SHIM_FAIL=2 \
        SHIM_STATUS=abort "$CLBATCH" --engine opencl <input
    status_is 3
    err_has 'parallel: This job failed'
}
