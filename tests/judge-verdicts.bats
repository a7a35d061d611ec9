#!/usr/bin/env bats
# Submissions on which a CPU and a GPU differ get the verdicts of tests/verdicts/expected.tsv.

load helpers

rows_hold() {
    try "$ROOT/tests/verdicts/check" "$@"
    status_is 0 || fail "$(cat out)"
}

@test "a kernel that the driver gets wrong, a late transfer and the stand-in's maps get their marks" {
    rows_hold 'interleaved-tree|no-wait-write|transfers'
}

@test "each of the stand-in's entry points is called by some submission" {
    gcc -std=c99 -w -c -x c "$ROOT/src/judge/stand_in/kernels.h" -o stand_in.o
    nm stand_in.o | awk '$2 == "T" { print $3 }' | sort >defined
    holds "$(wc -l <defined) > 70"
    grep -rhow 'cl[A-Z][A-Za-z0-9]*' "$ROOT"/tests/{verdicts,submissions} "$ROOT/examples" | sort -u >called
    comm -23 defined called >out
    out_is
}

# bats test_tags=slow
@test "right kernels are accepted, even those that the CPU's driver gets wrong" {
    rows_hold $'^kernels/.*\tAC'
}

# bats test_tags=slow
@test "kernels that are wrong on a GPU, or right by luck, are not" {
    rows_hold $'^kernels/.*\t(UB|RE|WA)'
}

# bats test_tags=slow
@test "device memory is apart from the host's" {
    rows_hold ^programs/
}

# bats test_tags=slow
@test "the stand-in serves all of OpenCL 1.2, and Oclgrind sees every launch" {
    rows_hold ^api/
}
