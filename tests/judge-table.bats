#!/usr/bin/env bats
# Every verdict, under every way of naming a job and of handing in. `make soak` has all the turns.

load helpers

table() {
    try python3 "$ROOT/tests/verdict_table.py" "$CLBATCH" 0 "${@:2}"
    out_is "$1 of $1 rows hold"
}

@test "a kernel gets each verdict under --tests gemm" {
    table 7 gemm
}

# bats test_tags=slow
@test "a kernel gets each verdict under the other built-in jobs" {
    table 14 dot div
}

# bats test_tags=slow
@test "a kernel gets each verdict under an assignment, and with no job named" {
    table 14 unnamed assignment
}

# bats test_tags=slow
@test "a program gets each verdict on generated tests, on a folder of them, and under --make" {
    table 24 program folder make
}
