#!/usr/bin/env bats
# Submissions on which a CPU and a GPU differ get the verdicts of tests/verdicts/expected.tsv.

load helpers

rows_hold() {
    try "$ROOT/tests/verdicts/check" "$@"
    status_is 0 || fail "$(cat out)"
}

@test "right kernels are accepted, even those that the CPU's driver gets wrong" {
    rows_hold $'^kernels/.*\tAC'
}

@test "kernels that are wrong on a GPU, or right by luck, are not" {
    rows_hold $'^kernels/.*\t(UB|RE)'
}

@test "device memory is apart from the host's" {
    rows_hold ^programs/ --count 20 --max-size 9999
}

@test "the stand-in serves all of OpenCL 1.2, and Oclgrind sees every launch" {
    rows_hold ^api/
}
